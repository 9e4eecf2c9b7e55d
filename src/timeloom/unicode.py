"""Unicode normalization of decomposed letters."""

from unicodedata import normalize

_SOFT_HYPHEN = "\u00ad"
# Combining diacritical marks and the soft hyphen, which occur inside words.
INNER_MARKS = "".join(map(chr, range(0x300, 0x370))) + _SOFT_HYPHEN


def normalize_unicode(text: str) -> str:
    """NFC without soft hyphens."""
    return text if text.isascii() else normalize("NFC", text.replace(_SOFT_HYPHEN, ""))
