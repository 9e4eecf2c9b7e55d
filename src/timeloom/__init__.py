"""Timeloom reads prose and tells what happened when."""

from importlib import import_module
from typing import TYPE_CHECKING

from timeloom.errors import InputError, TimeloomError, UsageError

__version__ = "0.2.0"
__all__ = [
    "Answer",
    "Document",
    "Event",
    "InputError",
    "Link",
    "Pipeline",
    "Signal",
    "Time",
    "Timeline",
    "TimeloomError",
    "UsageError",
    "__version__",
    "load",
    "normalize",
    "read",
    "score",
    "write",
]

if TYPE_CHECKING:
    from timeloom.api import Timeline
    from timeloom.document import Document, Event, Link, Signal, Time
    from timeloom.formats import read, write
    from timeloom.pipeline import Pipeline, load
    from timeloom.questions import Answer
    from timeloom.scoring import score
    from timeloom.times import normalize
else:
    # Each is imported on first use, so that a program pays only for the parts that it calls.
    _MODULES = {
        **dict.fromkeys(("Document", "Event", "Link", "Signal", "Time"), "document"),
        "Answer": "questions",
        "Pipeline": "pipeline",
        "Timeline": "api",
        "load": "pipeline",
        "normalize": "times",
        "read": "formats",
        "score": "scoring",
        "write": "formats",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
