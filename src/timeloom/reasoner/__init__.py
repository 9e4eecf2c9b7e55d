"""Interval algebra over a document: its links, times and date in one graph."""

from timeloom.reasoner.conflict import Conflict
from timeloom.reasoner.reasoner import Reasoner, check, index_later_instances

__all__ = ["Conflict", "Reasoner", "check", "index_later_instances"]
