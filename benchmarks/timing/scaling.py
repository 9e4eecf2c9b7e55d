"""How time and memory grow with the length of one document."""

import resource
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import timeloom
from timing import tables, texts
from timing.callers import EXPORTS
from timing.measuring import new_process, peak_megabytes

MOST_GROWTH, MOST_MEGABYTES, MILLION = 12, 2000, 1_000_000
# Each with the words of its longer version.
TEXTS: dict[str, tuple[texts.Maker, int]] = {
    "Prose": (texts.prose, 100_000),
    "No sentence break": (texts.unbroken, 100_000),
    "All dates": (texts.all_dates, 30_000),
    "Events on one day": (texts.one_day, 80_000),
}
STEPS = ("Annotation", "Timeline", "Six exports")


def run(corpora: Path, scale: float, repeats: int) -> bool:
    """Whether ten times the words cost no more than they may."""
    note = (
        f"CPU-seconds, each in a new process that is warmed up first: the median of {repeats}.\n"
        f"Ten times the words may cost {MOST_GROWTH} times as much."
    )
    _heading("Scaling", note, "Growth")
    growths = []
    for name, (make, words) in TEXTS.items():
        tenth = max(round(words * scale / 10), 10)
        both = make(corpora, tenth), make(corpora, 10 * tenth)
        # In turns, so that a slow spell of the machine falls on both.
        turns = [[_measured(corpora, text) for text in both] for _ in range(repeats)]
        short, long = (
            {key: median(each[key] for each in runs) for key in runs[0]}
            for runs in zip(*turns, strict=True)
        )
        growths.append(long["all"] / short["all"])
        _row(name, short, "")
        _row("", long, f"{growths[-1]:.1f}x")
    return max(growths) <= MOST_GROWTH


def run_million(corpora: Path, scale: float) -> bool:
    """Whether a million words fit in the memory that they may take."""
    _heading("A million words", f"CPU-seconds. It must fit in {MOST_MEGABYTES:,} MB.")
    _row("Prose", cost := _measured(corpora, texts.prose(corpora, round(MILLION * scale))))
    return cost["megabytes"] <= MOST_MEGABYTES


def _heading(title: str, note: str, *more: str) -> None:
    tables.heading(title, note, "Text", "Words", "Events", "Times", *STEPS, "All", "Peak MB", *more)


def _row(name: str, cost: dict[str, float], *more: str) -> None:
    counts = (f"{cost[key]:,.0f}" for key in ("words", "events", "times"))
    seconds = (f"{cost[key]:.2f}" for key in (*STEPS, "all"))
    tables.row(name, *counts, *seconds, f"{cost['megabytes']:,.0f}", *more)


def _measured(corpora: Path, text: str) -> dict[str, float]:
    with new_process() as process:
        return process.submit(_measure, texts.articles(corpora)[-1], text).result()


def _measure(warming: str, text: str) -> dict[str, float]:
    loom, cost = timeloom.load(), {}

    def timed(step: str, work: Callable[..., Any], *arguments: object) -> Any:
        start = time.process_time()
        result = work(*arguments)
        cost[step] = time.process_time() - start
        return result

    for each in (warming, text):
        document = timed("Annotation", loom, each, texts.DATE)
        timed("Six exports", _export, timed("Timeline", timeloom.Timeline, document))
    return cost | {
        "all": sum(cost.values()),
        "words": len(text.split()),
        "events": len(document.events),
        "times": len(document.times),
        "megabytes": peak_megabytes(resource.getrusage(resource.RUSAGE_SELF)),
    }


def _export(timeline: timeloom.Timeline) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for suffix in EXPORTS:
            timeline.export(Path(folder, f"output.{suffix}"))
