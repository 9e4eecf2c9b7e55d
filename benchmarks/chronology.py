"""Measures the chronology of real prose with the shared scorer, and the calibration of its dates.

python benchmarks/chronology.py --corpora DIR [--set dev|held-out|swedish] [--model DIR] [--errors]

"dev" is chronology/dev.jsonl, beside the corpora directory. "held-out" is the tenth of train.jsonl
that no head trains on, and "swedish" is 20 model-labelled passages of swedish-courts.
"""

import argparse
import importlib.util
import re
from collections import Counter
from pathlib import Path

import msgspec
import numpy as np

import timeloom
from timeloom.corpora.chronology import Passage, RowLabel, read_passages

BIN_COUNT = 10
CALENDAR_VALUE = re.compile(r"(?:\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d)?)?)?|XXXX-\d\d(?:-\d\d)?)")


def load_scorer(corpora: Path):
    path = corpora.parent / "tools/score_chronology.py"
    specification = importlib.util.spec_from_file_location("score_chronology", path)
    scorer = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(scorer)
    return scorer


def load_gold(scorer, corpora: Path, name: str) -> list[dict]:
    if name == "dev":
        return scorer.load_records(corpora.parent / "chronology/dev.jsonl")
    split, lang = ("test", "sv") if name == "swedish" else ("dev", "en")
    return [convert_passage(passage) for passage in read_passages(corpora, split, lang)]


def convert_passage(passage: Passage) -> dict:
    """Returns a passage in dev.jsonl's format, where a row has a value instead of pointers."""
    is_relative = any(row.origin for row in passage.events)
    values = {time.id: time.value for time in passage.times}
    values["t0"] = "D+0" if is_relative else passage.date or ""
    starts = {time.id: time.start for time in passage.times}
    text, rows = passage.text, []

    def quote(row: RowLabel) -> str:
        """The shortest context that identifies the trigger."""
        for width in range(0, len(text), 4):
            before, after = text[max(row.start - width, 0) : row.start], text[row.end :][:width]
            after = re.split(r"[\[\]]", after)[0]
            if text.index(before + text[row.start : row.end] + after) + len(before) == row.start:
                break
        return f"{before}[{text[row.start : row.end]}]{after}"

    for row in (row for row in passage.events if row.same_as is None):
        ids = row.within[:1] or (*row.after[:1], *row.before[:1])
        ends = [values.get(id, "") for id in ids] * (2 if row.within else 1)
        gold = {"quote": quote(row), "status": row.status, "key": row.key, "who": []}
        gold["also"] = [quote(other) for other in passage.events if other.same_as == row.start]
        if len(ends) == 2 and all(re.fullmatch(r"D[+-]\d+", end) for end in ends):
            gold["day"] = sorted(int(end[1:]) for end in ends)
        elif len(ends) == 2 and row.status in ("actual", "planned"):
            first, last = ends[0].split("..")[0], ends[1].split("..")[-1]
            if CALENDAR_VALUE.fullmatch(first) and CALENDAR_VALUE.fullmatch(last):
                gold["when"] = first if first == last else f"{first}..{last}"
                low, high = sorted((row.start, starts.get(ids[0], 0)))
                is_stated = row.within and not re.search(r"\. |\n", text[low:high])
                gold["basis"] = "stated" if is_stated else "context"
            elif row.within:
                continue  # The scorer can't compare a week, a season or a duration.
        rows.append(gold)
    fields = {name: getattr(passage, name) for name in ("id", "genre", "date", "text", "lang")}
    return fields | {"events": rows}


def annotate_records(pipeline: timeloom.Pipeline, gold: list[dict]) -> list[dict]:
    documents = (timeloom.Document(id=r["id"], text=r["text"], date=r["date"]) for r in gold)
    return [msgspec.to_builtins(document) for document in pipeline.pipe(documents)]


def collect_outcomes(scorer, gold: list[dict], predicted: list[dict]) -> list[tuple[dict, str]]:
    """Returns the predicted event and the outcome of each dated gold row that gets both bounds."""
    outcomes = []
    for record, document in zip(gold, predicted, strict=True):
        for row in record["events"]:
            event = scorer.match_event(record["text"], row, document["events"])
            if event and row.get("when") and event.get("date_confidence"):
                outcomes.append((event, scorer.classify_date(row["when"], event)))
    return [(event, outcome) for event, outcome in outcomes if outcome != "open"]


def print_calibration(outcomes: list[tuple[dict, str]]) -> None:
    confidences = np.array([event["date_confidence"] for event, _ in outcomes])
    is_right = np.array([outcome != "wrong" for _, outcome in outcomes])
    bins = np.minimum(confidences * BIN_COUNT, BIN_COUNT - 1).astype(int)
    error = np.abs(np.bincount(bins, confidences - is_right)).sum() / len(outcomes)
    print(f"calibration error of date_confidence: {error:.3f} ({len(outcomes)} rows)")
    counts = Counter((event["date_basis"], outcome) for event, outcome in outcomes)
    for basis in ("stated", "computed", "inferred"):
        correct, total = counts[basis, "correct"], counts[basis, "correct"] + counts[basis, "wrong"]
        print(f"precision of {basis} dates: {100 * correct / max(total, 1):.1f} ({total} rows)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--set", choices=("dev", "held-out", "swedish"), default="dev")
    parser.add_argument("--model")
    parser.add_argument("--errors", action="store_true")
    arguments = parser.parse_args()
    scorer = load_scorer(arguments.corpora)
    gold = load_gold(scorer, arguments.corpora, arguments.set)
    pipeline = timeloom.load(arguments.model or ("sv" if arguments.set == "swedish" else "en"))
    predicted = annotate_records(pipeline, gold)
    summaries, errors = scorer.score_documents(gold, predicted)
    if arguments.errors:
        print(*errors, sep="\n")
    scorer.print_table(summaries)
    if outcomes := collect_outcomes(scorer, gold, predicted):
        print_calibration(outcomes)


if __name__ == "__main__":
    main()
