"""Swedish events against labels derived from gold trees, and Swedish's speed and size.

    python benchmarks/swedish.py --corpora DIR [--split dev]

The test set is Swedish PUD, a sentence at a time from raw text. Dev is the held-out sixteenth of
the training treebanks. An event must cover the verb, the noun or a copula's predicate.
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import timeloom
from timeloom.corpora import CORPORA, Labelled
from timeloom.document import Document, Event

SETS = {"test": ("sv-pud",), "dev": ("lines", "talbanken")}
PAPER = {"event F1": 97.5, "tense": 99.4, "aspect": 89.4, "class": 83.3}
SPEED_WORDS = 6000
SENTENCES_A_TEXT = 20


def matches(gold: Labelled, found: Document) -> Iterator[tuple[Event | None, Event | None]]:
    """Each gold event with the one found for it, and then the spurious ones."""
    left = list(found.events)
    predicates = {each.start: each.head for each in gold.tokens if each.dependency == "cop"}
    for event in gold.document.events:
        places = event.start, event.end - 1, predicates.get(event.start, event.start)
        own = next((e for e in left if any(e.start <= at < e.end for at in places)), None)
        if own:
            left.remove(own)
        yield event, own
    yield from ((None, each) for each in left)


def accuracy(loom: timeloom.Pipeline, texts: list[Labelled]) -> dict[str, float]:
    pairs = [pair for gold in texts for pair in matches(gold, loom(gold.document.text))]
    both = [(gold, found) for gold, found in pairs if gold and found]
    verbs = [(gold, found) for gold, found in pairs if (gold or found).pos != "NOUN"]
    right = Counter()
    for gold, found in both:
        right["tense"] += gold.tense == found.tense
        right["aspect"] += gold.aspect == found.aspect
        right["class"] += (gold.class_ == "STATE") == (found.class_ == "STATE")
    print(f"{sum(bool(gold) for gold, _ in pairs):,} events")
    return {
        "event precision": 100 * len(both) / sum(bool(found) for _, found in pairs),
        "event recall": 100 * len(both) / sum(bool(gold) for gold, _ in pairs),
        "event F1": f1(pairs),
        "without nouns": f1(verbs),
        **{name: 100 * count / len(both) for name, count in right.items()},
    }


def f1(pairs: list[tuple[Event | None, Event | None]]) -> float:
    return 200 * sum(map(all, pairs)) / sum(bool(each) for pair in pairs for each in pair)


def words_a_second(loom: timeloom.Pipeline, texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        loom(text, "2024-03-06")
    return sum(len(text.split()) for text in texts) / (time.process_time() - start)


def first_words(texts: Iterator[str]) -> list[str]:
    chosen: list[str] = []
    while sum(len(text.split()) for text in chosen) < SPEED_WORDS:
        chosen.append(next(texts))
    return chosen


def compare_speed(swedish: timeloom.Pipeline, corpora: Path) -> None:
    """News in both languages, in texts of about the same length, taken in turns."""
    sentences = [each.document.text for each in CORPORA["sv-pud"].read(corpora, "test")]
    starts = range(0, len(sentences), SENTENCES_A_TEXT)
    ours = first_words("".join(sentences[at : at + SENTENCES_A_TEXT]) for at in starts)
    theirs = first_words(each.document.text for each in CORPORA["silver"].read(corpora, "train"))
    runs = (swedish, ours), (timeloom.load("en"), theirs)
    # The first turn loads the models.
    _, *turns = ([words_a_second(*run) for run in runs] for _ in range(4))
    fast, english = map(median, zip(*turns, strict=True))
    print(f"words a CPU-second: Swedish {fast:,.0f}, English {english:,.0f} ({fast / english:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--split", choices=SETS, default="test")
    parser.add_argument("--model", default="sv")
    arguments = parser.parse_args()
    loom, split = timeloom.load(arguments.model), arguments.split
    texts = [each for name in SETS[split] for each in CORPORA[name].read(arguments.corpora, split)]
    for name, figure in accuracy(loom, texts).items():
        print(f"  {name:18}{figure:5.1f}" + (f"   paper {PAPER[name]}" if name in PAPER else ""))
    size = sum(file.stat().st_size for file in loom.network.directory.iterdir())
    print(f"size: {size / 1e6:.1f} MB")
    if split == "test":
        compare_speed(loom, arguments.corpora)


if __name__ == "__main__":
    main()
