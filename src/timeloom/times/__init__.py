"""Time expressions. A grammar parses them, and anchoring gives them values."""

from timeloom.times.grammar.finder import Expression
from timeloom.times.phrase import normalize
from timeloom.times.tagger import Tagger

__all__ = ["Expression", "Tagger", "normalize"]
