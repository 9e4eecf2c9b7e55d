"""Runs a recipe. Every finished piece is a file in the work folder, so a rerun goes on from it."""

import hashlib
import random
import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace as with_fields
from tokenizers import Tokenizer

from timeloom.corpora import CORPORA, Labelled, Split
from timeloom.corpora.timeml import annotated
from timeloom.document import Document
from timeloom.errors import UsageError
from timeloom.model.directory import GRAPH_STAGE, TOKENIZER, Architecture, Settings
from timeloom.model.network import Network
from timeloom.train.card import write_card
from timeloom.train.checking import check
from timeloom.train.chronology.training import (
    Progress,
    check_output_directory,
    collect_passages,
    train_heads,
)
from timeloom.train.examples import Example, make_example
from timeloom.train.export import export, restore
from timeloom.train.fitting import fit, save
from timeloom.train.learner import Learner
from timeloom.train.recipe import MODEL, OWN, Recipe, Stage
from timeloom.train.stacking import Evidence, fit_graph_stage, gather
from timeloom.train.teaching import teach, with_own_syntax
from timeloom.train.vocabulary import is_prunable, needed

_SHARD_EXAMPLES = 100
_WORDS_AT_ONCE = 400


@dataclass
class Run:
    """`model` is the finished model that a stage may start from; `own` is the user's TimeML."""

    recipe: Recipe
    work: Path
    model: Path
    corpora: Path | None
    own: Sequence[Document]
    progress: Progress

    def __post_init__(self) -> None:
        self.examples = cache(self._examples)
        self.last = self.recipe.stages[-1]
        lineage = self.recipe.lineage(self.last)
        self.used = list(dict.fromkeys(name for each in lineage for name in each.schedule.passes))
        if self.corpora is None and (public := [name for name in self.used if name != OWN]):
            raise UsageError(f"the recipe reads {', '.join(public)}: give --corpora")
        if bool(self.own) != (OWN in self.used):
            raise UsageError(f"--data and the corpus {OWN!r} in the recipe go together")

    def make(self, output: Path) -> None:
        """Trains what is still missing, and writes the model's folder whole or not at all."""
        check_output_directory(output)
        for name in self.used:
            if not self.examples(name, "train"):
                raise UsageError(f"the corpus {name} has no documents to train on")
        self.work.mkdir(parents=True, exist_ok=True)
        draft = self.work / "model"
        shutil.rmtree(draft, ignore_errors=True)
        learner = self.trained(self.last)
        checked = [name for name in self.used if name != OWN and self._is_native(name)]
        figures = {name: check([learner], self.examples(name, "dev")) for name in checked}
        settings = self.export(learner, draft)
        if self.recipe.has_folds:
            fit_graph_stage(list(self.evidence()), draft, self.recipe.seed)
        else:
            shutil.copyfile(self.model / GRAPH_STAGE, draft / GRAPH_STAGE)
        write_card(draft, settings, self.recipe, figures, len(self.own))
        self._add_heads(draft)
        output.parent.mkdir(parents=True, exist_ok=True)
        if output.exists():
            output.rmdir()
        shutil.move(draft, output)

    def _add_heads(self, draft: Path) -> None:
        """An encoder that was trained onwards keeps its model's heads, if that has any."""
        schedule, seed = self.recipe.chronology, self.recipe.seed
        is_onwards = any(stage.start == MODEL for stage in self.recipe.lineage(self.last))
        start = self.model if is_onwards and self._settings.heads else None
        if schedule and (start or self.corpora):
            passages = collect_passages(self.corpora, self.own, self.recipe.lang, schedule)
            train_heads(draft, passages, schedule, start, seed, self.progress)

    def trained(self, stage: Stage, fold: int | None = None) -> Learner:
        """A stage's network. A fold leaves out its part of the documents that have TLINKs."""
        weights = self.weights(stage, fold)
        if not weights.exists():
            corpora = {name: self._corpus(stage, name, fold) for name in stage.schedule.passes}
            if any(map(self._is_native, corpora)):
                corpora = {name: self._weighed(stage, name, own) for name, own in corpora.items()}
            learner = self._untrained(stage)
            if stage.start == MODEL:
                corpora = {
                    name: [with_own_syntax(learner, each) for each in examples]
                    for name, examples in corpora.items()
                }
            label = stage.name if fold is None else f"{stage.name}, fold {fold + 1}"
            progress = partial(self.progress, label)
            fit(learner, stage.schedule, corpora, weights, self.recipe.seed, progress)
            return learner
        learner = Learner(self._architecture(stage))
        learner.load(weights)
        return learner

    def weights(self, stage: Stage, fold: int | None = None) -> Path:
        """The name holds all that went into them, so a changed recipe never reuses stale ones."""
        part = "" if fold is None else f"-{fold + 1}-of-{self.recipe.folds}"
        return self.work / f"{stage.name}{part}-{self._digest([stage])}.pt"

    def export(self, learner: Learner, folder: Path) -> Settings:
        folder.mkdir(exist_ok=True)
        onwards = any(each.start == MODEL for each in self.recipe.lineage(self.last))
        if size := self.recipe.vocabulary:
            native = (self.examples(name, "train") for name in self.used if self._is_native(name))
            texts = (each.words.text for examples in native for each in examples)
            learner.prune(needed(learner.tokenizer, self.recipe.lang, texts, size))
        elif onwards and learner.architecture.frozen and is_prunable(learner.tokenizer):
            learner.prune(list(Tokenizer.from_file(str(self.model / TOKENIZER)).get_vocab()))
        export(learner, folder)
        # A graph stage that is copied brings the terms of its corpora along.
        inherited = self._settings.corpora if onwards or not self.recipe.has_folds else ()
        settings = Settings(
            self.recipe.lang,
            learner.architecture,
            self.recipe.thresholds or self._settings.thresholds,
            tuple(dict.fromkeys((*inherited, *self.used))),
        )
        settings.write(folder)
        return settings

    def evidence(self) -> Iterator[Evidence]:
        """What each fold's network says about the documents that it left out."""
        documents = self._linked_documents
        for fold in range(self.recipe.folds):
            self.export(self.trained(self.last, fold), folder := self.work / "fold")
            yield from gather(Network(folder), documents[fold :: self.recipe.folds])

    def taught(self, stage: Stage, name: str) -> Iterator[Example]:
        """A share of a corpus with the teachers' scores."""
        examples = self.examples(name, "train")
        examples = random.Random(self.recipe.seed).sample(examples, len(examples))
        examples = examples[: round(stage.taught[name] * len(examples))]
        teachers = [self.recipe.stage(each) for each in stage.teachers]
        learners: list[Learner] = []
        digest = self._digest(teachers, reads_own=name == OWN)
        for start in range(0, len(examples), _SHARD_EXAMPLES):
            shard = examples[start : start + _SHARD_EXAMPLES]
            path = self.work / f"{name}-{start}+{len(shard)}-{digest}.pt"
            if not path.exists():
                learners = learners or [self.trained(each).frozen() for each in teachers]
                save([one for group in _groups(shard) for one in teach(learners, group)], path)
            self.progress(f"labelling {name}", start + len(shard), len(examples), None)
            yield from torch.load(path, weights_only=False)

    def _corpus(self, stage: Stage, name: str, fold: int | None) -> list[Example]:
        if name in stage.taught:
            return list(self.taught(stage, name))
        examples = self.examples(name, "train")
        if fold is None:
            return examples
        left_out = {each.id for each in self._linked_documents[fold :: self.recipe.folds]}
        return [each for each in examples if each.name not in left_out]

    def _is_native(self, name: str) -> bool:
        return name == OWN or CORPORA[name].lang == self.recipe.lang

    def _weighed(self, stage: Stage, name: str, examples: list[Example]) -> list[Example]:
        """Each language has its own idea of an event, so another's corpora teach only the rest."""
        weights = stage.native or {}
        if not self._is_native(name):
            weights = dict.fromkeys(("event", *weights), 0.0)
        return [replace(each, weights=tuple(weights.items())) for each in examples]

    def _examples(self, name: str, split: Split) -> list[Example]:
        return [example for example in map(make_example, self._labelled(name, split)) if example]

    def _labelled(self, name: str, split: Split) -> Iterator[Labelled]:
        if name == OWN or self.corpora is None:
            return (annotated(with_fields(each, lang=self.recipe.lang)) for each in self.own)
        return CORPORA[name].read(self.corpora, split)

    def _untrained(self, stage: Stage) -> Learner:
        start = None
        if stage.start and stage.start != MODEL:
            start = self.weights(self.recipe.stage(stage.start))
            if not start.exists():
                self.trained(self.recipe.stage(stage.start))
        torch.manual_seed(self.recipe.seed)
        learner = Learner(self._architecture(stage))
        if start:
            learner.load(start)
        elif stage.start == MODEL:
            restore(learner, self.model)
        return learner

    def _architecture(self, stage: Stage) -> Architecture:
        own = self.recipe.architectures.get(stage.architecture)
        return own or self._settings.architecture

    def _digest(self, stages: list[Stage], reads_own: bool = False) -> str:
        lineage = [each for stage in stages for each in self.recipe.lineage(stage)]
        own = self.own if reads_own or any(OWN in each.schedule.passes for each in lineage) else ()
        inputs = self.recipe.seed, lineage, list(map(self._architecture, lineage)), own
        digest = hashlib.sha256(msgspec.json.encode(inputs))
        if any(each.start == MODEL for each in lineage):
            digest.update((self.model / "pairs.onnx").read_bytes())
        return digest.hexdigest()[:10]

    @cached_property
    def _linked_documents(self) -> list[Document]:
        """Those of the last stage whose TLINKs are complete."""
        corpora = (self._labelled(name, "train") for name in self.last.schedule.passes)
        return [each.document for one in corpora for each in one if "linked" in each.complete]

    @cached_property
    def _settings(self) -> Settings:
        return Settings.read(self.model)


def _groups(examples: list[Example]) -> Iterator[list[Example]]:
    """Short texts go through the encoder together, which keeps its matrices large."""
    remaining = iter(examples)
    while group := list(islice(remaining, 1)):
        while sum(len(each.words) for each in group) < _WORDS_AT_ONCE:
            if (following := next(remaining, None)) is None:
                break
            group.append(following)
        yield group
