"""What Timeloom knows of each language: one folder of data for each, and no code."""

from functools import cache
from pathlib import Path

from timeloom.errors import UsageError

DEFAULT = "en"
_ROOT = Path(__file__).parent


@cache
def list_languages() -> tuple[str, ...]:
    """The codes of the languages that have data."""
    return tuple(sorted(path.parent.name for path in _ROOT.glob("*/times")))


def get_language_code(tag: str | None) -> str:
    """The language of a tag such as sv-SE, or the default if there is none."""
    return (tag or DEFAULT).replace("_", "-").split("-")[0].lower()


def get_language_directory(lang: str) -> Path:
    """The folder that holds a language's data."""
    if lang not in list_languages():
        raise UsageError(
            f"unsupported language {lang!r}: choose from {', '.join(list_languages())}"
        )
    return _ROOT / lang
