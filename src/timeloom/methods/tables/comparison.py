"""Every family of methods and the default model, as the command line runs them."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from timeloom.document import Document
from timeloom.methods.pipeline import MethodPipeline
from timeloom.methods.tables import Number, Ours
from timeloom.methods.tables.lab import Lab
from timeloom.pipeline import Given, Pipeline, load
from timeloom.scoring import score

_METHODS = (
    *("uttime", "stacked-f2", "stacked", "stacked-four"),
    *("lee-maxent-baseline", "lee-maxent-med", "lee-maxent-hs", "lee-svm-hs"),
    *("carsim", "harabagiu", "lapata", "mani", "today"),
)
_TASKS: tuple[Given | None, ...] = ("pairs", "entities", None)


def compare(lab: Lab) -> Ours:
    gold = [text.document for text in lab.texts("platinum")]
    rows = {"default model": _measured(load(lab.parser.network.directory), gold)}
    for name in _METHODS:
        with TemporaryDirectory() as folder:
            lab.save(name, lab.train(name), Path(folder))
            pipeline = MethodPipeline(name, Path(folder), wordnet=lab.parser.wordnet.folder)
        lab.work.doing = f"running {name}"
        rows[name] = _measured(pipeline, gold)
    words = sum(len(document.text.split()) for document in gold)
    return Ours(rows, [f"{len(gold)} documents, {words:,} words, one thread, after a warm-up."])


def _measured(pipeline: Pipeline, gold: list[Document]) -> list[Number]:
    pipeline(gold[0])
    words, scores, speeds = sum(len(document.text.split()) for document in gold), [], {}
    for given in _TASKS:
        start = time.process_time()
        found = list(pipeline.pipe(gold, given=given))
        speeds[given] = int(round(words / (time.process_time() - start), -2))
        scores.append(score(gold, found, resamples=0)["awareness"].f1)
    return [*scores, speeds["pairs"], speeds[None]]
