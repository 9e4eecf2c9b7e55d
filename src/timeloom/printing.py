"""Users' text as it is safe to show."""

import re

# Control codes, changes of writing direction, halves of surrogate pairs, and what XML forbids.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """A text on one line, with each character that a terminal would obey spelled out."""
    return escape_controls(" ".join(text.split()))


def escape_controls(text: str) -> str:
    """Replaces each control character with its Python escape sequence."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)
