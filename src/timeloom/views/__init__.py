"""Timelines and conflicts as text for people, and as JSON."""

from timeloom.views.data import timeline_json
from timeloom.views.terminal import chronology_text, conflicts_text

__all__ = ["chronology_text", "conflicts_text", "timeline_json"]
