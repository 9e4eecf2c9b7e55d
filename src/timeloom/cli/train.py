"""`timeloom train`."""

from pathlib import Path
from typing import Annotated

import typer
from msgspec.structs import replace

from timeloom import errors
from timeloom.cli import options
from timeloom.cli.messages import progress, say
from timeloom.document import Document
from timeloom.errors import UsageError
from timeloom.formats import read
from timeloom.lang import DEFAULT
from timeloom.methods.catalogue import find_method, require_extra


def train(
    corpora: options.Corpora = None,
    data: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Your own TimeML or JSON Lines. May be repeated."),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The new model's folder.")
    ] = Path("model"),
    recipe: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The stages to run: a file, or open for open weights."),
    ] = None,
    work: Annotated[
        Path | None,
        typer.Option(metavar="DIR", show_default="OUTPUT.work", help="Where checkpoints go."),
    ] = None,
    seed: Annotated[int | None, typer.Option(min=0, help="In place of the recipe's seed.")] = None,
    lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="The model's language. By default, en.")
    ] = None,
    model: options.Model = None,
    heads_only: Annotated[
        bool,
        typer.Option(
            "--heads-only", help="Keep --model's encoder, and train its chronology heads."
        ),
    ] = False,
    time_ranker: Annotated[
        bool, typer.Option("--time-ranker", help="Train the time ranker, into the file -o.")
    ] = False,
    encoding: options.Encoding = None,
    method: options.Method = None,
    wordnet: options.WordNet = None,
) -> None:
    """Train a model: anew from --corpora, or onwards on your own --data.

    Run the same command again to go on after an interruption.
    """
    if method is not None:
        find_method(method)
    if not corpora and not data:
        raise UsageError("nothing to train on: give --corpora DIR or --data PATH")
    if method is not None:
        if recipe or seed is not None:
            raise UsageError("--recipe and --seed are for the network: --method takes neither")
        require_extra()
        own = list(read(*data, encoding=encoding)) if data else []
        _train_method(method, corpora, own, output, model or lang, wordnet, work)
        return
    if heads_only and recipe:
        raise UsageError("--heads-only takes its schedule from the built-in recipe: omit --recipe")
    errors.require_extra("train", "torch", "transformers", "onnx")
    if time_ranker:
        if not corpora or output.suffix != ".npz":
            raise UsageError("--time-ranker needs --corpora DIR and -o FILE.npz")
        from timeloom.train.time_ranker import train_time_ranker

        train_time_ranker(corpora, output, seed or 0, say)
        return
    from timeloom.model.directory import Settings, find_model
    from timeloom.train.recipe import MODEL, RECIPES, Recipe

    if recipe or data:
        stages = Recipe.read(recipe or RECIPES / "own.toml")
    else:
        stages = Recipe.built_in(lang or DEFAULT)
    # A recipe that borrows its teachers takes its graph stage from their language's model too.
    source = find_model(model or (DEFAULT if stages.borrows else lang or stages.lang))
    if any(stage.start == MODEL for stage in stages.stages):
        stages = replace(stages, lang=Settings.read(source).lang)
    if lang not in (None, stages.lang):
        raise UsageError(f"--lang is {lang}, but the recipe or the model is for {stages.lang}")
    stages = stages if seed is None else replace(stages, seed=seed)
    own = list(read(*data, encoding=encoding)) if data else []
    if data and not any(document.events or document.times for document in own):
        raise UsageError("--data has no events or times to learn from")
    state = ["reading the corpora"]

    def report(doing: str, done: int, total: int, loss: float | None) -> None:
        state[0] = f"{doing}: {done:,} of {total:,}" + (
            "" if loss is None else f", loss {loss:.2f}"
        )

    with progress(lambda: state[0]):
        if heads_only:
            from timeloom.train.chronology.training import retrain_heads

            retrain_heads(
                find_model(model or lang or DEFAULT), output, corpora, own, stages.seed, report
            )
            say(f"wrote {output}")
            return
        from timeloom.train.run import Run

        work = work or Path(f"{output.resolve()}.work")
        Run(stages, work, source, corpora, own, report).make(output)
    say(f"wrote {output}; {work} holds the checkpoints and can be removed")


def _train_method(
    name: str,
    corpora: Path | None,
    own: list[Document],
    output: Path,
    model: Path | str | None,
    wordnet: Path | None,
    work: Path | None,
) -> None:
    from timeloom.methods.training import Trainer
    from timeloom.methods.work import Work

    if output.exists() and not output.is_dir():
        raise UsageError(f"{output} is a file: expected a folder for the model")
    trainer = Trainer(corpora, model or "en", wordnet, Work(work))
    with progress(lambda: trainer.work.doing):
        trainer.save(name, trainer.train(name, own), output)
    say(f"wrote {output}; run it with: timeloom annotate --method {name} --model {output}")
