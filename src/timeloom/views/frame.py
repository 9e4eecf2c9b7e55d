"""A timeline as a pandas DataFrame."""

from typing import TYPE_CHECKING

from timeloom.errors import require_extra
from timeloom.reasoner.intervals import parse_timestamp
from timeloom.timeline import Chronology
from timeloom.values.axis import get_day_start
from timeloom.views.data import entry_fields

if TYPE_CHECKING:
    from pandas import DataFrame

_COLUMNS = [
    *("id", "when", "until", "earliest", "latest", "event", "clause", "status", "attributed_to"),
    *("source", "line", "citations", "corrected", "note"),
]


def data_frame(timeline: Chronology) -> "DataFrame":
    """`earliest` and `latest` are timestamps as the clock read, and `zone` has their offset."""
    require_extra("pandas", "pandas")
    import numpy as np
    import pandas as pd

    frame = pd.DataFrame([entry_fields(entry) for entry in timeline], columns=_COLUMNS)
    for name in ("earliest", "latest"):
        bounds = [parse_timestamp(getattr(entry, name)) for entry in timeline]
        # Seconds, because nanoseconds reach back only to 1677.
        seconds = [bound and bound[0] - get_day_start(1970) for bound in bounds]
        frame[name] = np.array(seconds, dtype="datetime64[s]")
    bounds = [parse_timestamp(entry.earliest or entry.latest) for entry in timeline]
    frame["zone"] = [(bound and bound[1]) or None for bound in bounds]
    frame["disputed"] = [bool(entry.disputed_by) for entry in timeline]
    for name in ("anchor", "date_basis", "date_confidence", "relative_days", "importance"):
        frame[name] = [getattr(entry, name) for entry in timeline]
    return frame
