"""Carsim's table."""

from itertools import pairwise

import numpy as np
from scipy.stats import wilcoxon

from timeloom.methods.measures import setzer_gaizauskas
from timeloom.methods.pairs import unlabelled
from timeloom.methods.tables import Ours
from timeloom.methods.tables.lab import Lab


def carsim(lab: Lab) -> Ours:
    texts, method = lab.texts("dense-test"), lab.train("carsim")
    timebank = {text.document.id: text.document.links for text in lab.texts("tbaq")}
    systems = {
        "Baseline": [unlabelled(pairwise(text.events), "BEFORE") for text in texts],
        "Automatic": list(map(method.find, texts)),
        "Other annotator": [list(timebank[text.document.id]) for text in texts],
    }
    scores = {
        name: np.array(list(map(setzer_gaizauskas, texts, own))) for name, own in systems.items()
    }
    gains = scores["Automatic"][:, 0] - scores["Baseline"][:, 0]
    note = (
        f"The trees beat the baseline's F on {(gains > 0).sum()} of {len(texts)} texts: "
        f"Wilcoxon's p = {wilcoxon(gains).pvalue:.2g}."
    )
    return Ours({name: own.mean(axis=0).tolist() for name, own in scores.items()}, [note])
