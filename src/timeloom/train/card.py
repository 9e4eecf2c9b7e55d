"""Writes a model's card: what it is, what made it, on what terms, and how it does."""

import re
from collections.abc import Mapping
from pathlib import Path

from timeloom.corpora import CORPORA
from timeloom.corpora.chronology import SOURCES
from timeloom.model.directory import Settings
from timeloom.train.recipe import Recipe

_CARD = """\
# Timeloom model ({lang})

Finds events, times and signals in prose, parses it, and scores the temporal links between them.
It is the first {depth} layers of `{base}` with Timeloom's heads,
as int8 ONNX ({megabytes:.1f} MB in all). Load it with `timeloom.load(FOLDER)` or `--model FOLDER`.

## Terms

The weights derive from the base models and the corpora below, whose terms apply to them.
{use}

| Corpus | Terms |
|---|---|
{corpora}

## Training

Seed {seed}. The figure after a corpus is the number of passes over it.

| Stage | Base model | Starts from | Teachers | Reads |
|---|---|---|---|---|
{stages}

## Limits

Its links were learned mostly from news, on whose labels annotators themselves often disagree.
{transfer}It reads one language. Check a date against its sentence before you rely on it.
"""
_HEADS_TITLE = "\n## Chronology heads\n"
_HEADS = """
The heads for anchors, importance, status and coreference were trained on the frozen encoder. The
passages are model-labelled unless a row says otherwise, and their terms apply too.

| Text | Terms | Passages |
|---|---|--:|
"""
_OPEN = "Each public corpus allows commercial use, with credit. CC BY-SA also asks to share alike."
_RESTRICTED = "Some of these corpora do not allow commercial use, or state no terms."
_TRANSFER = """\
That news is in English, and so is the model whose graph stage it uses.
"""
_FIGURES = """
## Each head on dev

In percent, on gold entities, before quantisation and the graph stage. F1 for `event`, `time`,
`signal`, `linked`, `same`, `governs` and `governed`; accuracy for the others.

| Corpus | Heads |
|---|---|
{rows}
"""


def write_card(
    folder: Path,
    settings: Settings,
    recipe: Recipe,
    figures: Mapping[str, Mapping[str, float]],
    own_documents: int,
) -> None:
    is_open = all(CORPORA[name].is_open for name in settings.corpora if name in CORPORA)
    corpora = [
        f"| {CORPORA[name].credit} | {CORPORA[name].terms} |"
        if name in CORPORA
        else f"| The trainer's own documents ({own_documents} in the last run) | their owner's |"
        for name in settings.corpora
    ]
    stages = [
        f"| {stage.name} "
        f"| `{recipe.architectures.get(stage.architecture, settings.architecture).base}` "
        f"| {stage.start or 'the base model'} | {', '.join(stage.teachers) or 'none'} "
        f"| {_listed(stage.schedule.passes)} |"
        for stage in recipe.lineage(recipe.stages[-1])
    ]
    card = _CARD.format(
        lang=settings.lang,
        depth=settings.architecture.depth,
        base=settings.architecture.base,
        megabytes=sum(path.stat().st_size for path in folder.iterdir()) / 1e6,
        corpora="\n".join(corpora),
        use=_OPEN if is_open else _RESTRICTED,
        seed=recipe.seed,
        transfer=_TRANSFER if recipe.borrows else "",
        stages="\n".join(stages),
    )
    if rows := [f"| {name} | {_listed(heads)} |" for name, heads in figures.items() if heads]:
        card += _FIGURES.format(rows="\n".join(rows))
    (folder / "README.md").write_text(card, encoding="utf-8")


def write_heads_section(directory: Path, counts: Mapping[str, int], start: Path | None) -> None:
    """Lists in the card the sources of the chronology heads, with those of `start`'s card."""
    path = directory / "README.md"
    card = path.read_text(encoding="utf-8").partition(_HEADS_TITLE)[0] if path.exists() else ""
    inherited = []
    if start and (start / path.name).exists():
        section = (start / path.name).read_text(encoding="utf-8").partition(_HEADS_TITLE)[2]
        inherited = re.findall(r"(?m)^\|.*\d \|$", section)
    rows = [f"| {SOURCES[name].replace('; ', ' | ')} | {n:,} |" for name, n in counts.items()]
    megabytes = sum(file.stat().st_size for file in directory.iterdir()) / 1e6
    card = re.sub(r"\([\d.]+ MB in all\)", f"({megabytes:.1f} MB in all)", card)
    path.write_text(card + _HEADS_TITLE + _HEADS + "\n".join(inherited + rows) + "\n", "utf-8")


def _listed(numbers: Mapping[str, float]) -> str:
    return ", ".join(f"{name} {number:g}" for name, number in numbers.items())
