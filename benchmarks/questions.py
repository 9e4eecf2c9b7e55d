"""Measures the answers to questions, and the time that one takes.

python benchmarks/questions.py labelled FILE...       model-labelled questions over their texts
python benchmarks/questions.py qa-tempeval --corpora DIR
python benchmarks/questions.py bank --corpora DIR     the count, and a random hundred to judge
python benchmarks/questions.py speed --corpora DIR    on one document, and on a thousand
python benchmarks/questions.py book --corpora DIR     on one document, and on ten times as much
"""

import argparse
import hashlib
import json
import random
import re
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

import timeloom
from timeloom.corpora.splits import Splits
from timeloom.values import parse_duration

# timeloom.questions is imported only where it is used, so that the first question pays for that.
ARTICLES = {"a", "an", "the"}
OPPOSITE = {"before": "after", "after": "before"}


def is_right(value: str, expected: str | list[str]) -> bool:
    """Values must be equal, and lengths equally long. A phrase must hold the words after `~`."""
    from timeloom.questions.inference.lengths import seconds_in

    if isinstance(expected, list):
        return any(is_right(value, each) for each in expected)
    if expected.startswith("~"):
        return set(_words(expected)) <= set(_words(value))
    found, wanted = parse_duration(value), parse_duration(expected)
    if found and wanted and found.is_exact and wanted.is_exact:
        return seconds_in(found) == seconds_in(wanted)
    return value == expected


def _words(phrase: str) -> list[str]:
    return [word for word in re.findall(r"\w+", phrase.lower()) if word not in ARTICLES]


class Bench:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.loom, self.arguments = timeloom.load(arguments.model), arguments
        self.corpora = arguments.corpora

    def labelled(self) -> None:
        for path in self.arguments.files:
            outcomes, kinds = Counter(), defaultdict(Counter)
            for case in map(json.loads, path.read_text().splitlines()):
                texts = case.get("documents", [case])
                documents = [
                    self.loom(timeloom.Document(id=own["id"], text=own["text"]), own["date"])
                    for own in texts
                ]
                timeline = timeloom.Timeline(documents)
                for question, expected in case["ask"]:
                    answer = timeline.ask(question, self.loom)
                    outcome = self._judged(case["id"], question, answer, expected)
                    outcomes[outcome] += 1
                    kinds["unanswerable" if expected == "unknown" else answer.kind][outcome] += 1
            print(f"{path.name}: {_summary(outcomes)}")
            shares = (f"{kind} {own['right']}/{own.total()}" for kind, own in kinds.items())
            print(f"  {', '.join(sorted(shares))}")

    def qa_tempeval(self) -> None:
        """The before and after questions whose answer is yes, each also the other way round."""
        folder, splits = self.corpora / "qa-tempeval/train", Splits.read(self.corpora)
        outcomes, timelines = defaultdict(Counter), {}
        lines = (folder / "eval-questions/question-set.txt").read_text().splitlines()
        for _, name, _, question, expected in (line.split("|")[:5] for line in lines if line):
            split, signal = splits.of(Path(name).stem), re.search(r"\b(before|after)\b", question)
            if split == "test" or not signal or expected.strip() != "yes":
                continue
            if name not in timelines:
                (document,) = timeloom.read(folder / "eval-questions/question-events" / name)
                timelines[name] = timeloom.Timeline(self.loom(document))
            question = re.sub(r"\s*\((?:YES|NO)\)", "", question).strip()
            turned = question[: signal.start()] + OPPOSITE[signal[0]] + question[signal.end() :]
            for text, value in ((question, "yes"), (turned, "no")):
                outcome = self._judged(name, text, timelines[name].ask(text, self.loom), value)
                for part in ("all", "dev documents" if split == "dev" else "training documents"):
                    outcomes[part][outcome] += 1
        for part, own in sorted(outcomes.items()):
            print(f"{part}: {_summary(own)}")

    def bank(self) -> None:
        from timeloom.questions.bank import generate

        splits, folder = Splits.read(self.corpora), self.corpora / "tempeval3/TBAQ-cleaned/TimeBank"
        documents = [
            replace(document, id=path.stem)
            for path in sorted(folder.glob("*.tml"))
            for document in timeloom.read(path)
        ]
        items = list(generate(timeloom.Timeline(documents), self.loom))
        print(f"{len(items):,} questions from {len(documents)} documents")
        print(dict(Counter(item.answer_type for item in items).most_common()))
        print(dict(Counter(item.selection for item in items).most_common()))
        shown = [own for own in items if all(splits.of(q.source) != "test" for q in own.evidence)]
        for item in random.Random(self.arguments.seed).sample(shown, 100):
            print(f"\n{item.question}  =>  {item.answer}")
            for quote in item.evidence if self.arguments.verbose else ():
                print(f"    {' '.join(quote.text.split())}", *quote.steps, sep="\n      - ")

    def speed(self) -> None:
        """CPU time, with each labelled text alone and then among a thousand news stories."""
        cases = self._plain_cases()
        own = [self.loom(case["text"], case["date"]) for case in cases]
        one = [
            seconds
            for case, document in zip(cases, own, strict=True)
            for seconds in self._timed([document], [case])
        ]
        _report("one document", one)
        texts = islice(timeloom.read(self.corpora / "te3-silver"), 1000 - len(own))
        _report("1,000 documents", self._timed(own + self._annotated("news", texts), cases))

    def book(self) -> None:
        """CPU time, with the labelled texts at the start of one long text of news."""
        cases = self._plain_cases()
        self._timed([self.loom(cases[0]["text"])], cases[:1])
        for count in (40, 400):
            news = islice(timeloom.read(self.corpora / "te3-silver"), count)
            text = "\n\n".join([*(case["text"] for case in cases), *(own.text for own in news)])
            book = self._annotated(f"book-{count}", [timeloom.Document(text=text)])
            _report(f"{len(text.split()):,} words", self._timed(book, cases))

    def _plain_cases(self) -> list[dict]:
        cases = map(json.loads, self.arguments.files[0].read_text().splitlines())
        return [case for case in cases if "text" in case]

    def _timed(self, documents: list[timeloom.Document], cases: list[dict]) -> list[float]:
        timeline, seconds = timeloom.Timeline(documents), []
        for question, _ in (pair for case in cases for pair in case["ask"]):
            start = time.process_time()
            timeline.ask(question, self.loom)
            seconds.append(time.process_time() - start)
        return seconds

    def _annotated(self, name: str, texts: Iterable[timeloom.Document]) -> list[timeloom.Document]:
        """Annotated once for each model, and kept in the cache folder."""
        weights = (self.loom.network.directory / "pairs.onnx").read_bytes()
        path = self.arguments.cache / f"{name}-{hashlib.sha256(weights).hexdigest()[:12]}.jsonl"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            timeloom.write(self.loom.pipe(texts), path)
        return list(timeloom.read(path))

    def _judged(self, name: str, question: str, answer, expected: str | list[str]) -> str:
        right = is_right(answer.value, expected)
        outcome = "right" if right else "unanswered" if answer.value == "unknown" else "wrong"
        if self.arguments.verbose and not right:
            print(f"{outcome} {name}: {question} [{expected}]\n    {answer.value}: {answer.text}")
        return outcome


def _summary(outcomes: Counter) -> str:
    right, wrong, total = outcomes["right"], outcomes["wrong"], outcomes.total()
    return (
        f"{right} of {total} right ({right / total:.1%}), {wrong} wrong, "
        f"{outcomes['unanswered']} unanswered; {right / max(right + wrong, 1):.1%} of the others"
    )


def _report(name: str, seconds: list[float]) -> None:
    first, rest = seconds[0], sorted(seconds[1:])
    print(
        f"{name}: the first question {first * 1000:.0f} ms; then a median of "
        f"{statistics.median(rest) * 1000:.0f} ms and at most {rest[-1] * 1000:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("task", choices=["labelled", "qa-tempeval", "bank", "speed", "book"])
    parser.add_argument(
        "files", nargs="*", type=Path, default=[Path(__file__).parent / "questions/first.jsonl"]
    )
    parser.add_argument("--corpora", type=Path)
    parser.add_argument("--model", default="en")
    parser.add_argument("--cache", type=Path, default=Path("build"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--verbose", "-v", action="store_true", help="show each miss, or each quote"
    )
    arguments = parser.parse_args()
    if arguments.task != "labelled" and not arguments.corpora:
        parser.error(f"{arguments.task} needs --corpora DIR")
    getattr(Bench(arguments), arguments.task.replace("-", "_"))()
    from timeloom.questions.matching.paraphrase import installed_wordnet

    print("With WordNet" if installed_wordnet() else "Without WordNet, as in a plain install")


if __name__ == "__main__":
    main()
