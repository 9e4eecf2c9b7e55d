"""The grammar's tokenizer: letter runs, numbers with inner punctuation, and single characters."""

import re

from timeloom.unicode import INNER_MARKS, normalize_unicode

# A superscript digit is a word character, but it marks a footnote: "4 March¹²".
TOKEN = re.compile(
    rf"""[^\W\d_¹²³⁰⁴-⁹]+(?:[{INNER_MARKS}]+[^\W\d_]*)*(?:://\S*)?
      | [0-9]+(?:(?:-[0-9]+){{2,}}|(?:[.,:/][0-9]+)*)
      | \S""",
    re.VERBOSE,
)
# Marks a word that follows a digit or another word without a space, as in "5th".
SUFFIX_MARKER = "~"
_LITERAL = re.compile(rf"{SUFFIX_MARKER}?(?:{TOKEN.pattern})", re.VERBOSE)
PUNCTUATION_MAP = dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("’‘`´", "'")


def get_token(text: str, start: int, end: int) -> str:
    """Returns `text[start:end]`, normalized to the notation of the rules."""
    token = normalize_unicode(text[start:end])
    is_suffix = start and token.isalpha() and is_word_character(text[start - 1])
    return SUFFIX_MARKER + token if is_suffix else PUNCTUATION_MAP.get(token, token)


def is_word_character(character: str) -> bool:
    return character.isalpha() or character.isdecimal() or character in INNER_MARKS


def tokenize_phrase(phrase: str) -> tuple[str, ...]:
    """Returns the tokens of `phrase`, a literal in a rule."""
    return tuple([PUNCTUATION_MAP.get(token, token) for token in _LITERAL.findall(phrase)])


def get_spellings(token: str) -> set[str]:
    """Returns the literals that match `token`. Only a capitalized literal is case-sensitive."""
    unmarked = token[1:] if token[0] == SUFFIX_MARKER and len(token) > 1 else token
    return {token, token.lower(), unmarked, unmarked.lower()}
