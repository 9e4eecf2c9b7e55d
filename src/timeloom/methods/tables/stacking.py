"""The thesis's results for stacked learning, in chapters 5 to 7."""

from collections.abc import Iterable, Mapping

import numpy as np
from msgspec.structs import replace

from timeloom.methods.measures import accuracy, label_f1, mcnemar, scored
from timeloom.methods.pairs import (
    EVENT_DATE,
    EVENT_TIME,
    KINDS,
    ORDERING,
    Pairs,
    relabelled,
    tlinks,
)
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab, right
from timeloom.methods.thesis.labeller import CONFIGS, LABELS, Config
from timeloom.methods.thesis.study import Study

Answers = Mapping[str, np.ndarray]
# Those with the same timegraph come together, as only the latest timegraph's features are kept.
_ORDER = [f"{letter}{depth}" for depth in "12" for letter in "ABCFDGE"]
_WITHOUT_FULL_INFERENCE = [name for name in _ORDER if name[0] != "E"]
_CLAIMS = {
    "Syntax helps": ("A2", "A1"),
    "Stacking helps": ("B2", "A2"),
    "Stacking with inference helps": ("C2", "A2"),
    "Stacking with probabilities helps": ("F2", "A2"),
    "The same with time-time links helps": ("G2", "A2"),
    "Probabilities help": ("F2", "C2"),
    "Time-time links help": ("G2", "F2"),
    "Full inference harms": ("C2", "E2"),
}
_TEMPEVAL = ("BEFORE", "AFTER", "OVERLAP", "BEFORE-OR-OVERLAP", "OVERLAP-OR-AFTER", "VAGUE")


def first_results(lab: Lab) -> Ours:
    pairs, answers = lab.timebank.pairs, _answers(lab.timebank, (n for n in _ORDER if n[0] < "E"))
    return Ours({name: scored(pairs, own) for name, own in answers.items()}, _tests(pairs, answers))


def validated(lab: Lab) -> Ours:
    return _with_accuracies(lab.timebank.pairs, _answers(lab.timebank, _ORDER))


def tested(lab: Lab) -> Ours:
    answers = {name: lab.test(lab.timebank.train(CONFIGS[name])) for name in _ORDER}
    return _with_accuracies(lab.platinum, {name: answers[name] for name in CONFIGS})


def selection(lab: Lab) -> Ours:
    study, local = lab.timebank, CONFIGS["A2"]
    tried = study.select(CONFIGS["G2"])
    best = next(iter(tried))
    rows = {"Best": [tried[best]], **{_described(each): [f1] for each, f1 in tried.items()}}
    rows["Local"] = [scored(study.pairs, study.answers(local)).f1]
    outcomes = (right(study.pairs, study.answers(config)) for config in (best, local))
    return Ours(rows, [mcnemar("The best is better than the local model", *outcomes)])


def against_tempeval(lab: Lab) -> Ours:
    best = next(iter(lab.timebank.select(CONFIGS["G2"])))
    configs = {"UTTime": CONFIGS["A2"], "F2": CONFIGS["F2"], "G2": best}
    answers = {name: lab.test(lab.tbaq.train(config)) for name, config in configs.items()}
    outcomes = {name: right(lab.platinum, own) for name, own in answers.items()}
    sizes = (len(pairs.texts) for pairs in (lab.tbaq.pairs, lab.platinum))
    notes = ["Trained on {} documents, and tested on {}.".format(*sizes)]
    notes += [f"G2's selected features: {_described(best)}."]
    notes += [mcnemar(f"{n} beats UTTime", outcomes[n], outcomes["UTTime"]) for n in ("F2", "G2")]
    return Ours({name: scored(lab.platinum, own) for name, own in answers.items()}, notes)


def feature_counts(lab: Lab) -> Ours:
    matrices = ((name, lab.timebank.examples(config).features) for name, config in CONFIGS.items())
    return Ours({name: [len(np.unique(m.indices)), m.nnz / m.shape[0]] for name, m in matrices})


def before_or_after(lab: Lab) -> Ours:
    texts = lab.texts("timebank")
    pairs = Pairs(texts, (relabelled(text, ORDERING) for text in texts))
    answers = _answers(Study(pairs, lab.work, labels=("BEFORE", "AFTER")), _WITHOUT_FULL_INFERENCE)
    rows = {name: _accuracies(pairs, own, "two", "E-E") for name, own in answers.items()}
    return Ours(rows, _tests(pairs, answers))


def tempeval_2007(lab: Lab) -> Ours:
    texts = lab.texts("tempeval-2007")
    pairs = Pairs(texts, (tlinks(text.document) for text in texts))
    answers = _answers(Study(pairs, lab.work, labels=_TEMPEVAL), _WITHOUT_FULL_INFERENCE, "three")
    tasks = EVENT_TIME, EVENT_DATE, "E-E"
    rows = {
        name: [accuracy(right(pairs, own)), *_accuracies(pairs, own, "three", *tasks)]
        for name, own in answers.items()
    }
    return Ours(rows, _tests(pairs, answers))


def between_events(lab: Lab) -> Ours:
    return _by_relation(lab.timebank, "E-E")


def to_times(lab: Lab) -> Ours:
    return _by_relation(lab.timebank, "E-T")


def four_classifiers(lab: Lab) -> Ours:
    study, pairs = lab.timebank, lab.timebank.pairs
    answers = _answers(study, (name for name in _ORDER if name[0] in "AFG"), "four")
    rows = {
        name: [
            *_accuracies(pairs, own, "four", *KINDS[:4]),
            *_accuracies(pairs, own, "two", "E-E", "E-T"),
            scored(pairs, own).f1,
        ]
        for name, own in answers.items()
    }
    four, two = right(pairs, answers["F2"]), right(pairs, study.answers(CONFIGS["F2"]))
    return Ours(rows, [*_tests(pairs, answers), mcnemar("F2 is better with four", four, two)])


def _answers(study: Study, names: Iterable[str], split: str = "two") -> Answers:
    answers = {name: study.answers(replace(CONFIGS[name], split=split)) for name in names}
    return {name: answers[name] for name in CONFIGS if name in answers}


def _accuracies(pairs: Pairs, answers: np.ndarray, split: str, *groups: str) -> list[float]:
    return [accuracy((answers == pairs.labels)[pairs.groups(split) == each]) for each in groups]


def _with_accuracies(pairs: Pairs, answers: Answers) -> Ours:
    rows = {
        name: [*scored(pairs, own), *_accuracies(pairs, own, "two", "E-E", "E-T")]
        for name, own in answers.items()
    }
    return Ours(rows, _tests(pairs, answers))


def _tests(pairs: Pairs, answers: Answers) -> list[str]:
    return [
        mcnemar(f"{claim} ({a} over {b})", right(pairs, answers[a]), right(pairs, answers[b]))
        for claim, (a, b) in _CLAIMS.items()
        if a in answers and b in answers
    ]


def _by_relation(study: Study, group: str) -> Ours:
    rows = study.pairs.groups("two") == group
    gold = study.pairs.labels[rows]
    answers = _answers(study, (name for name in _ORDER if name == "A1" or name[1] == "2")).values()
    return Ours(
        {
            label: [int((gold == label).sum()), *(label_f1(gold, a[rows], label) for a in answers)]
            for label in LABELS
        }
    )


def _described(config: Config) -> str:
    dropped = [name for name in CONFIGS["G2"].families if name not in config.families]
    return f"paths to {config.longest_path}" + (f", no {', '.join(dropped)}" if dropped else "")
