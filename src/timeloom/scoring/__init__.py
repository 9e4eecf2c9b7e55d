"""Scores annotation against gold, as TempEval-3 did."""

from timeloom.scoring.report import Measure, Report
from timeloom.scoring.scorer import score

__all__ = ["Measure", "Report", "score"]
