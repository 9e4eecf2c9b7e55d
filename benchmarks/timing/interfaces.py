"""Each feature through each interface that offers it, against plain Python."""

import sys
import tomllib
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import timeloom
from timeloom import Document
from timing import tables, texts
from timing.callers import CALLERS, Caller, Documents
from timing.measuring import new_process, tree_seconds

FEATURES = ("annotate", "only_times", "timeline", "ask", "exports", "normalize", "scene")
BOOK_WORDS, SHORT_TEXTS = 30_000, 2_000
# A quick call is repeated on new texts, until it has taken this long or they run out.
LEAST_SECONDS, MOST_SENTENCES, MOST_ARTICLES = 0.4, 255, 7
# The features that read prose each get a share of the texts, so that none finds them in a cache.
SHARES = 5
REPORTS = Path(__file__).parents[1] / "scenes/english.toml"
NOTE = """\
CPU-milliseconds a call, and in brackets the multiple of plain Python's. The command's figures
include its start-up, HTTP's the client, and Spark's the JVM; the others are warm. `timeline` and
`ask` (three questions) start from raw text. `exports` writes six formats from annotated text.
`normalize` reads a phrase, and `scene` makes a GLB file from a short report of an accident."""
Calls = list[Documents]


def run(corpora: Path, scale: float, features: Sequence[str], names: Sequence[str]) -> None:
    words, count = round(BOOK_WORDS * scale), max(round(SHORT_TEXTS * scale), 2)
    columns = "A sentence", "An article", f"A book of {words:,} words", f"{count:,} short texts"
    with ExitStack() as stack:
        useful = [name for name in names if any(hasattr(CALLERS[name], f) for f in features)]
        hosts = {name: _host(name, stack) for name in _installed(["Python", *useful])}
        tables.heading("Interfaces", NOTE, "Feature", "Through", *columns, labels=2)
        for feature in features:
            offering = {n: host for n, host in hosts.items() if hasattr(CALLERS[n], feature)}
            warming, *work = _workloads(corpora, feature, words, count)
            for name, host in offering.items():
                if name != "command":
                    host.submit(_time, name, feature, warming).result()
            cells = [_compare(offering, feature, calls) for calls in work]
            for name in offering:
                tables.row(feature.replace("_", " "), name, *(own.get(name, "") for own in cells))


def _installed(names: list[str]) -> Iterator[str]:
    for name in dict.fromkeys(names):
        if missing := [module for module in CALLERS[name].needs if not find_spec(module)]:
            print(f"{name} is left out: it needs {' and '.join(missing)}", file=sys.stderr)
        else:
            yield name


def _host(name: str, stack: ExitStack) -> Executor:
    host = stack.enter_context(new_process())
    host.submit(_open, name).result()
    stack.callback(lambda: host.submit(_close, name).result())
    return host


def _compare(hosts: dict[str, Executor], feature: str, calls: Calls) -> dict[str, str]:
    """A cell for each interface. They take turns, so a busy spell falls on all of them."""
    if not calls:
        return {}
    found = {
        name: host.submit(_time, name, feature, calls).result() for name, host in hosts.items()
    }
    plain, expected = found["Python"]
    cells = {}
    for name, (seconds, summary) in found.items():
        if summary != expected:
            sys.exit(f"{feature} gives {summary} through {name}, but {expected} in Python")
        ratio = "" if name == "Python" else f" ({seconds / plain:,.2f}x)"
        cells[name] = f"{1000 * seconds:,.{2 if seconds < 0.01 else 0}f}{ratio}"
    return cells


def _workloads(corpora: Path, feature: str, words: int, count: int) -> list[Calls]:
    """The calls to warm up with, and those of each column."""
    if feature == "scene":
        reports = tomllib.loads(REPORTS.read_text("utf-8"))["reports"]
        calls = _alone([each["text"] for each in reports if each.get("events")])
        return [calls[:1], [], calls[1:], [], []]
    turn = FEATURES.index(feature) % SHARES
    sentences = texts.sentences(corpora)[turn::SHARES]
    if feature == "normalize":
        found = timeloom.load().pipe(sentences[:count], only="times")
        phrases = dict.fromkeys(time.text for each in found for time in each.times)
        calls = _alone([phrase for phrase in phrases if timeloom.normalize(phrase)])
        return [calls[:1], calls[1:], [], [], []]
    articles = iter(texts.articles(corpora)[turn::SHARES])
    work = [
        [_documents(list(islice(articles, 3)))],
        _alone(sentences[-min(MOST_SENTENCES, count) :]),
        _alone(list(islice(articles, MOST_ARTICLES))),
        _alone(texts.books(corpora, words, turn + 1)[turn:]),
        [_documents(sentences[:count])],
    ]
    if feature == "exports":
        loom = timeloom.load()
        return [[list(loom.pipe(call)) for call in calls] for calls in work]
    return work


def _documents(contents: list[str]) -> Documents:
    return [Document(id=str(n), date=texts.DATE, text=text) for n, text in enumerate(contents, 1)]


def _alone(contents: list[str]) -> Calls:
    return [_documents([text]) for text in contents]


@cache
def _caller(name: str) -> Caller:
    return CALLERS[name]()


def _open(name: str) -> None:
    _caller(name)


def _close(name: str) -> None:
    _caller(name).cleanup.close()


def _time(name: str, feature: str, calls: Calls) -> tuple[float, object]:
    """In the interface's own process: the seconds of a call, and the first call's summary."""
    call = getattr(_caller(name), feature)
    summaries, seconds = [], 0.0
    while len(summaries) < len(calls) and seconds < LEAST_SECONDS:
        # Reading the clock takes time too, so each round is twice the last.
        start = tree_seconds()
        summaries += map(call, calls[len(summaries) : 2 * len(summaries) + 1])
        seconds += tree_seconds() - start
    return seconds / len(summaries), summaries[0]
