"""From a report to its template. All that is known of a language is in its `scene.toml`."""

from timeloom.scene.reading.report import read_report

__all__ = ["read_report"]
