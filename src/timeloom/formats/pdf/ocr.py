"""Recognizes the text of a scanned page offline, with the models that RapidOCR ships."""

import math
import re
from functools import cache
from statistics import median
from typing import TYPE_CHECKING, Any, NamedTuple

from timeloom.errors import UsageError, require_extra
from timeloom.formats.isolation import reset_timeout
from timeloom.formats.pdf.geometry import Box, Fragment, Page

if TYPE_CHECKING:
    from PIL.Image import Image

# In pixels: A4 at 200 dpi. Small print is still legible, and more only costs time.
MAX_IMAGE_SIDE = 2340
# Coordinates are scaled to A4's longer side in points, so that pages are comparable.
_PAGE_SIDE = 842
# Upright print scores above this, and other orientations far below it.
_MIN_UPRIGHT_SCORE = 0.9
_MIN_LINE_SCORE = 0.6
# The detector's boxes are looser than a font's line box.
_HEIGHT_SCALE = 0.85
# The recognizer often omits the space beside a number.
_MISSING_SPACE = re.compile(
    r"(?<=\d)(?=[A-Z][a-z]{2})|(?<=[a-z]{2})(?=\d{4}\b)|(?<=\d,)(?=\d{4}\b)"
)


class _Recognition(NamedTuple):
    score: float
    size: tuple[int, int]
    # Each line's text and corners, clockwise from its top left.
    lines: list[tuple[str, list[list[float]]]]


def get_install_advice() -> str | None:
    """Returns how to install the `ocr` extra, or None if it is installed."""
    try:
        require_extra("ocr", "rapidocr")
    except UsageError as error:
        return str(error)
    return None


def recognize_page(image: "Image", number: int, label: str) -> Page:
    """Returns the text of `image`, which may be sideways, upside down or slightly skewed."""
    image = image.convert("RGB")
    image.thumbnail((MAX_IMAGE_SIDE, MAX_IMAGE_SIDE))
    best = _recognize(image)
    for angle in (90, 270, 180):
        if best.score >= _MIN_UPRIGHT_SCORE or not best.lines:
            break
        best = max(best, _recognize(image.rotate(angle, expand=True)), key=lambda r: r.score)
    scale = _PAGE_SIDE / max(best.size)
    box = Box(0, 0, best.size[0] * scale, best.size[1] * scale)
    return Page(number, label, box, _build_fragments(best, scale), is_recognized=True)


@cache
def _load_engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.max_side_len": MAX_IMAGE_SIDE,
            "Global.text_score": 0.0,
            # Turning single lines would hide that the page, and so their order, is upside down.
            "Global.use_cls": False,
        }
    )


def _recognize(image: "Image") -> _Recognition:
    reset_timeout()
    result = _load_engine()(image)
    if getattr(result, "txts", None) is None or getattr(result, "boxes", None) is None:
        return _Recognition(0, image.size, [])
    lines, weighted_score, total_length = [], 0.0, 0.0
    for text, corners, score in zip(result.txts, result.boxes.tolist(), result.scores, strict=True):
        width, height = math.dist(*corners[:2]), math.dist(*corners[1:3])
        total_length += max(width, height)
        weighted_score += score * width if width > height else 0
        lines.append((text.strip() if score >= _MIN_LINE_SCORE else "", corners))
    return _Recognition(weighted_score / (total_length or 1), image.size, lines)


def _build_fragments(recognition: _Recognition, scale: float) -> list[Fragment]:
    if not (lines := [(text, corners) for text, corners in recognition.lines if text]):
        return []
    # Long lines show the skew best.
    longest = sorted(lines, key=lambda line: -len(line[0]))[: len(lines) // 3 + 1]
    slope = median((c[1][1] - c[0][1]) / max(c[1][0] - c[0][0], 1) for _, c in longest)
    usual_height = median(math.dist(*corners[1:3]) for _, corners in lines)
    width, page_height = recognition.size
    fragments = []
    for text, corners in lines:
        xs = [x + slope * (y - page_height / 2) for x, y in corners]
        center = page_height - sum(y - slope * (x - width / 2) for x, y in corners) / 4
        # A box's height depends on the letters in it, so only a large difference is a size.
        height = math.dist(*corners[1:3])
        height = _HEIGHT_SCALE * (usual_height if 0.65 < height / usual_height < 1.45 else height)
        position = (min(xs) + height / 8, max(xs) - height / 8, center - height / 2, height)
        left, right, bottom, height = (value * scale for value in position)
        text = _MISSING_SPACE.sub(" ", text)
        fragments.append(Fragment(text, left, right, bottom, height))
    return fragments
