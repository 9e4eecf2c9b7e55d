"""The English words that the methods use as features, by the name of their list."""

import msgspec

from timeloom.lang import get_language_directory

_LISTS = msgspec.toml.decode(
    (get_language_directory("en") / "methods.toml").read_bytes(), type=dict[str, str]
)
WORDS = {name: frozenset(words.split()) for name, words in _LISTS.items()}
