"""The methods by name. This imports none of them, so it works without the extra."""

from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from timeloom import errors
from timeloom.errors import UsageError

if TYPE_CHECKING:
    from timeloom.methods.method import Method


class Entry(NamedTuple):
    """`corpus` is the dataset that it trains on, and `tuning` the one that chooses its settings."""

    module: str
    class_name: str
    corpus: str
    tuning: str | None = None
    variant: str = ""

    def load(self) -> "type[Method]":
        require_extra()
        module = import_module(f"timeloom.methods.{self.module}")
        method: type[Method] = getattr(module, self.class_name)
        return method


def _family(name: str, entry: Entry, *variants: str) -> dict[str, Entry]:
    return {f"{name}-{each}".rstrip("-"): entry._replace(variant=each) for each in variants}


_CONFIGURATIONS = [f"{letter}{depth}" for depth in "12" for letter in "abcdefg"]
_LEE = [f"{kind}-{how}" for kind in ("svm", "maxent") for how in ("med", "hs", "baseline")]
METHODS = {
    **_family("uttime", Entry("thesis.uttime", "UTTime", "tbaq", "timebank"), "", *"12345"),
    **_family(
        "stacked",
        Entry("thesis.stacked", "Stacked", "tbaq", "timebank"),
        "",
        *_CONFIGURATIONS,
        "four",
    ),
    **_family("lee", Entry("lee", "Lee", "tbaq"), *_LEE),
    "carsim": Entry("carsim", "Carsim", "tbaq-without-dense-test"),
    "harabagiu": Entry("harabagiu.detectors", "Harabagiu", "tbaq"),
    "lapata": Entry("lecture.connectives", "Connectives", "prose"),
    "mani": Entry("lecture.anchors", "Anchors", "tdg"),
    "today": Entry("lecture.today", "Today", "today"),
}


def find_method(name: str) -> Entry:
    if name not in METHODS:
        raise UsageError(f"no method {name!r}: choose from {', '.join(METHODS)}")
    return METHODS[name]


def require_extra() -> None:
    errors.require_extra("methods", "sklearn", "snowballstemmer")
