"""Reads a scan or a photograph of a document by OCR. Each frame of a TIFF is a page."""

import io
from collections.abc import Iterator

from PIL import Image, ImageOps, ImageSequence

from timeloom.document import Document
from timeloom.formats.pdf.ocr import get_install_advice, recognize_page
from timeloom.formats.pdf.reader import build_documents
from timeloom.formats.source import Source

# Pillow passes some other formats to external programs.
_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")


def read(source: Source) -> Iterator[Document]:
    """Yields the image as one document, or each mail that is printed in it."""
    if advice := get_install_advice():
        raise source.error(f"is an image; {advice}")
    data, pages = source.read_bytes(), []
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            frames = ImageSequence.Iterator(image) if image.format == "TIFF" else iter([image])
            for number, frame in enumerate(frames, 1):
                pages.append(recognize_page(_flatten_frame(frame), number, f"p. {number}"))
    except Image.DecompressionBombError:
        raise source.error("has too many pixels; scan it at 300 dpi") from None
    except (OSError, SyntaxError):
        raise source.error("is damaged, or is not an image" if data else "is empty") from None
    yield from build_documents(pages, source, [], {})


def _flatten_frame(frame: Image.Image) -> Image.Image:
    """Applies the camera's orientation, square pixels and a white background."""
    x_resolution, y_resolution = frame.info.get("dpi", (0, 0))
    frame = ImageOps.exif_transpose(frame)
    if frame.mode.startswith("I;16"):
        frame = frame.point(lambda value: value / 256).convert("L")
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    # A fax has half as many rows as columns per inch.
    if y_resolution and 1.5 < x_resolution / y_resolution < 2.5:
        frame = frame.resize((frame.width, 2 * frame.height))
    return frame
