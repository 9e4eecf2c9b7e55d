"""Reads an exported CSV file after a person has corrected it."""

from timeloom.corrections.matching import edits_for, spare_corrections
from timeloom.corrections.reader import Corrections, read_corrections

__all__ = ["Corrections", "edits_for", "read_corrections", "spare_corrections"]
