"""The thesis's chapter 4."""

import numpy as np

from timeloom.methods.measures import Scores, awareness, mcnemar, scored
from timeloom.methods.pairs import Pairs, unlabelled
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab, right
from timeloom.methods.thesis.labeller import Config, Labeller
from timeloom.methods.thesis.uttime import RUNS, Run, rule_pairs, study_run

_BASELINE = Config(("baseline",))


def finding_validated(lab: Lab) -> Ours:
    runs = {
        "baseline (rule)": Run(config=_BASELINE),
        "all features (rule)": RUNS["1"],
        "all features (hybrid)": RUNS["4"],
        "all features (hybrid, inverse)": RUNS["5"],
    }
    texts = lab.tbaq.pairs.texts
    proposed = Pairs(texts, map(rule_pairs, texts))
    return Ours({name: scored(proposed, _asked(lab, run, proposed)) for name, run in runs.items()})


def labelling_validated(lab: Lab) -> Ours:
    pairs = lab.tbaq.pairs
    answers = {
        "baseline": lab.tbaq.answers(_BASELINE),
        "baseline + phrases": lab.tbaq.answers(Config(("baseline", "phrases"))),
        "baseline + predicates": lab.tbaq.answers(Config(("baseline", "predicates"))),
        "all features": lab.tbaq.answers(Config()),
        "all features (inverse)": _asked(lab, RUNS["3"], pairs),
    }
    base, phrases, predicates, both, inverse = (right(pairs, own) for own in answers.values())
    notes = [
        mcnemar("Syntax helps", both, base),
        mcnemar("Predicates help more than phrases", predicates, phrases),
        mcnemar("Inverse pairs harm", both, inverse),
    ]
    return Ours({name: scored(pairs, own) for name, own in answers.items()}, notes)


def finding_tested(lab: Lab) -> Ours:
    texts = lab.platinum.texts
    proposed = Pairs(texts, map(rule_pairs, texts))

    def score(number: str) -> Scores:
        return awareness(texts, _trained(lab, number).links(proposed, keep_all=False))

    return Ours({f"UTTime-{number}": score(number) for number in "1345"})


def labelling_tested(lab: Lab) -> Ours:
    return Ours({f"UTTime-{n}": scored(lab.platinum, lab.test(_trained(lab, n))) for n in "123"})


def _trained(lab: Lab, number: str) -> Labeller:
    return study_run(lab.tbaq.pairs.texts, RUNS[number], lab.timebank).train(RUNS[number].config)


def _asked(lab: Lab, run: Run, asked: Pairs) -> np.ndarray:
    """A run's cross-validated answers on other pairs than those that it trains on."""
    links = [unlabelled((link.source, link.target) for link in own) for own in asked.links]
    study = study_run(asked.texts, run, lab.timebank, links)
    answers: np.ndarray = study.answers(run.config)[study.pairs.labels == ""]
    return answers
