"""Dates and ranks events, and merges documents into one chronology."""

from timeloom.dating.dates import date_events
from timeloom.reasoner import Conflict, Reasoner, check
from timeloom.timeline.chronology import Chronology
from timeloom.timeline.entailment import Relation
from timeloom.timeline.entries import Entry

__all__ = ["Chronology", "Conflict", "Entry", "Reasoner", "Relation", "check", "date_events"]
