"""Answers questions about time, and writes them (Harabagiu and Bejan's answer bank)."""

from timeloom.questions.answer import Answer, Quote

__all__ = ["Answer", "Quote"]
