"""Checks dates, order and status on short model-labelled stories, and prints each miss.

python benchmarks/stories.py benchmarks/stories/*.jsonl

Each list under `order` names events from first to last, and every pair of them counts. Stories
in another language than `--model` are passed over.
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

import timeloom


def outcomes(loom: timeloom.Pipeline, story: dict) -> Iterator[tuple[str, str, object, object]]:
    """For each label: its kind, its words, what it should be and what the pipeline gives."""
    events = {event.text: event for event in reversed(loom(story["text"], story["date"]).events)}
    for kind in ("when", "status"):
        for word, wanted in story[kind].items():
            yield kind, word, wanted, getattr(events.get(word), kind, "no event")
    for first, second in (pair for chain in story["order"] for pair in combinations(chain, 2)):
        both = first in events and second in events
        yield "order", f"{first}, {second}", True, both and events[first].rank < events[second].rank


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--model", default="en")
    arguments = parser.parse_args()
    loom = timeloom.load(arguments.model)
    for path in arguments.files:
        right, total = Counter(), Counter()
        for story in map(json.loads, path.read_text(encoding="utf-8").splitlines()):
            if story.get("lang", loom.lang) != loom.lang:
                continue
            for kind, words, wanted, found in outcomes(loom, story):
                total[kind] += 1
                right[kind] += found == wanted
                if found != wanted:
                    print(f"  {story['id']}: {kind} of {words} is {found}, not {wanted}")
        print(f"{path.name}:", ", ".join(f"{kind} {right[kind]}/{total[kind]}" for kind in total))


if __name__ == "__main__":
    main()
