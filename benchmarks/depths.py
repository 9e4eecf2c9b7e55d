"""Accuracy against speed for students of several depths. It needs the train extra.

python benchmarks/depths.py --corpora DIR --work model.work

The shallower students start from the lower layers of the default recipe's taught stage, are taught
for one more pass, and end on gold. They use the shipped model's graph stage.
"""

import argparse
import time
from pathlib import Path

from msgspec.structs import replace

import timeloom
from timeloom.corpora import CORPORA
from timeloom.model.directory import find_model
from timeloom.train.recipe import RECIPES, Recipe
from timeloom.train.run import Run

DEPTHS = (4, 3)
PASSES = {"silver": 1, "tdg": 1, "ewt": 0.5}


def shallower(recipe: Recipe, depth: int) -> Recipe:
    *earlier, taught, gold = recipe.stages
    name = f"depth-{depth}"
    architecture = replace(recipe.architectures[gold.architecture], depth=depth)
    schedule = replace(taught.schedule, passes=PASSES)
    cut = replace(taught, name=f"{name}-taught", architecture=name, start=taught.name)
    last = replace(gold, name=name, architecture=name, start=cut.name)
    return replace(
        recipe,
        folds=0,
        architectures={**recipe.architectures, name: architecture},
        stages=(*earlier, taught, replace(cut, schedule=schedule), last),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True)
    arguments = parser.parse_args()
    recipe, shipped = Recipe.read(RECIPES / "default.toml"), find_model("en")
    folders = [arguments.work / f"depth-{depth}" for depth in DEPTHS]
    for depth, folder in zip(DEPTHS, folders, strict=True):
        if not folder.exists():
            stages = shallower(recipe, depth)
            Run(stages, arguments.work, shipped, arguments.corpora, [], lambda *_: None).make(
                folder
            )
    gold = [each.document for each in CORPORA["tbaq"].read(arguments.corpora, "dev")]
    words = sum(len(each.text.split()) for each in gold)
    print("layers  MB  pairs given  from text  events  words a CPU-second")
    for folder in (shipped, *folders):
        loom = timeloom.load(folder)
        pairs = timeloom.score(gold, loom.pipe(gold, given="pairs"))["awareness"].f1
        start = time.process_time()
        found = list(loom.pipe(gold))
        speed = words / (time.process_time() - start)
        report = timeloom.score(gold, found)
        megabytes = sum(path.stat().st_size for path in folder.iterdir()) / 1e6
        print(
            f"{loom.network.settings.architecture.depth:6} {megabytes:4.1f} {pairs:11.1f}",
            f"{report['awareness'].f1:10.1f} {report['event_span'].f1:7.1f} {speed:19,.0f}",
        )


if __name__ == "__main__":
    main()
