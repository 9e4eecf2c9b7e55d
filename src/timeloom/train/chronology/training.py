"""Adds the chronology heads to a model directory whose encoder is finished."""

import multiprocessing
import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from msgspec.structs import replace

from timeloom.corpora import CORPORA
from timeloom.corpora.chronology import (
    Passage,
    convert_timeml,
    read_examples,
    read_passages,
    split_passage,
)
from timeloom.document import Document
from timeloom.errors import UsageError
from timeloom.lang import DEFAULT
from timeloom.model.directory import CHRONOLOGY_HEADS, Settings, find_model
from timeloom.train.card import write_heads_section
from timeloom.train.chronology.examples import Example, build_example
from timeloom.train.chronology.export import export_heads, restore_heads
from timeloom.train.chronology.fitting import fit_heads
from timeloom.train.chronology.modules import ChronologyHeads
from timeloom.train.recipe import RECIPES, HeadSchedule, Recipe

# The task, the steps done, the total, and the loss if there is one.
Progress = Callable[[str, int, int, float | None], None]
# A language's own examples are few or short, so each counts this many times.
_EXAMPLE_WEIGHT = 3
_MIN_PARALLEL_PASSAGES = 500


def collect_passages(
    corpora: Path | None, documents: Sequence[Document], lang: str, schedule: HeadSchedule
) -> list[Passage]:
    """Returns the corpora's training passages, and those of the user's TimeML `documents`."""
    passages = []
    if corpora:
        passages = read_passages(corpora, "train")[:: schedule.stride]
        passages += read_examples(DEFAULT) * (_EXAMPLE_WEIGHT if lang == DEFAULT else 1)
        for labelled in list(CORPORA["tbaq"].read(corpora, "train"))[:: schedule.stride]:
            passages += split_passage(replace(convert_timeml(labelled.document), source="tbaq"))
        if lang != DEFAULT:
            passages += (
                read_passages(corpora, "train", lang) + read_examples(lang)
            ) * _EXAMPLE_WEIGHT
    passages = [p for p in passages if schedule.sources is None or p.source in schedule.sources]
    for document in documents:
        passages += split_passage(replace(convert_timeml(document), lang=lang, source="own"))
    return passages


def train_heads(
    directory: Path,
    passages: Sequence[Passage],
    schedule: HeadSchedule,
    start: Path | None,
    seed: int,
    progress: Progress,
) -> None:
    """Trains the heads of the model in `directory`, anew or onwards from those in `start`."""
    if not start and not any(passage.is_complete for passage in passages):
        raise UsageError("new chronology heads need the labelled passages: give --corpora")
    examples = _build_examples(directory, passages, progress)
    torch.manual_seed(seed)
    heads = ChronologyHeads(examples[0].windows[0][0].shape[1] // 2)
    if initial := start or (schedule.start and find_model(schedule.start)):
        restore_heads(heads, initial)
    fit_heads(heads, examples, schedule.epochs, schedule.rate, seed, partial(progress, "heads"))
    export_heads(heads, directory)
    replace(Settings.read(directory), heads=CHRONOLOGY_HEADS).write(directory)
    write_heads_section(directory, Counter(passage.source for passage in passages), initial or None)


def retrain_heads(
    source: Path,
    output: Path,
    corpora: Path | None,
    documents: Sequence[Document],
    seed: int,
    progress: Progress,
) -> None:
    """Writes a copy of the model in `source` with new heads. Without `corpora`, its own go on."""
    settings = Settings.read(source)
    recipe = Recipe.built_in(settings.lang) if corpora else Recipe.read(RECIPES / "own.toml")
    assert recipe.chronology
    passages = collect_passages(corpora, documents, settings.lang, recipe.chronology)
    start = source if settings.heads and not corpora else None
    check_output_directory(output)
    with TemporaryDirectory() as temporary:
        draft = Path(shutil.copytree(source, Path(temporary, "model")))
        train_heads(draft, passages, recipe.chronology, start, seed, progress)
        shutil.copytree(draft, output, dirs_exist_ok=True)


def check_output_directory(output: Path) -> None:
    if output.exists() and (not output.is_dir() or any(output.iterdir())):
        raise UsageError(f"{output} already exists: choose another directory, or remove it")


def _build_examples(
    directory: Path, passages: Sequence[Passage], progress: Progress
) -> list[Example]:
    build, examples = partial(build_example, directory), []
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        is_large = len(passages) >= _MIN_PARALLEL_PASSAGES
        for example in pool.map(build, passages, chunksize=8) if is_large else map(build, passages):
            examples.append(example)
            progress("encoding passages", len(examples), len(passages), None)
    return examples
