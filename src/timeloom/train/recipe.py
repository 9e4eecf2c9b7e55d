"""A recipe: the stages that make a model, read from TOML."""

from pathlib import Path
from typing import Annotated, Self

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import replace

from timeloom.corpora import CORPORA
from timeloom.errors import UsageError
from timeloom.lang import DEFAULT, get_language_directory
from timeloom.model.directory import Architecture, Thresholds
from timeloom.model.labels import HEADS

RECIPES = Path(__file__).parent / "recipes"
# The user's own documents, and the finished model that training goes on from.
OWN, MODEL = "own", "model"
Positive = Annotated[float, Meta(gt=0)]


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    """`passes` says how many times each corpus is read; under 1 takes a share of it."""

    passes: Annotated[dict[str, Positive], Meta(min_length=1)]
    rate: Positive
    head_rate: Positive
    step_words: Annotated[int, Meta(gt=0)] = 450
    # Corpora other than the first stop at this point of the run, so that it ends on the first.
    others_until: float = 1.0


class Stage(Struct, frozen=True, forbid_unknown_fields=True):
    """One run of training. `start` and `teachers` name earlier stages."""

    name: Annotated[str, Meta(pattern=r"^[\w-]+$")]
    architecture: str
    schedule: Schedule
    start: str | None = None
    teachers: tuple[str, ...] = ()
    # The share of each corpus that the teachers label. Their scores replace its links, and the
    # last teacher, which must have learned syntax, parses it.
    taught: dict[str, Positive] = {}
    # Heads that only the model's own language teaches, each with a factor for its loss.
    native: dict[str, Positive] | UnsetType = UNSET


class HeadSchedule(Struct, frozen=True, forbid_unknown_fields=True):
    """Trains the chronology heads on the finished encoder."""

    epochs: Annotated[int, Meta(gt=0)]
    rate: Positive
    # The `source` values of the chronology passages to read. By default, all.
    sources: tuple[str, ...] | None = None
    # Reads every nth English passage.
    stride: Annotated[int, Meta(gt=0)] = 1
    # A model whose heads are the initial weights. Its encoder must have the same width.
    start: str | None = None


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """The last stage is the model. The graph stage repeats it on `folds` parts of its data."""

    lang: str
    seed: Annotated[int, Meta(ge=0, le=10**9)]
    stages: Annotated[tuple[Stage, ...], Meta(min_length=1)]
    architectures: dict[str, Architecture] = {}
    folds: Annotated[int, Meta(ge=0)] = 0
    thresholds: Thresholds | None = None
    chronology: HeadSchedule | None = None
    # A recipe, beside this one or built in, whose stages and architectures come before its own.
    borrows: str | None = None
    # How many word pieces the model keeps. It takes frozen embeddings.
    vocabulary: Annotated[int, Meta(gt=0)] | None = None

    @classmethod
    def read(cls, path: Path) -> Self:
        """`path` may be the bare name of a built-in recipe."""
        if not path.is_file() and str(path) in {each.stem for each in RECIPES.iterdir()}:
            path = RECIPES / f"{path}.toml"
        recipe = cls._decoded(path)
        if recipe.borrows:
            beside = path.parent / recipe.borrows
            lender = cls._decoded(beside if beside.exists() else RECIPES / recipe.borrows)
            architectures = lender.architectures | recipe.architectures
            stages = *lender.stages, *recipe.stages
            recipe = replace(recipe, stages=stages, architectures=architectures)
        last = recipe.architectures.get(recipe.stages[-1].architecture)
        if recipe.vocabulary and last and not last.frozen:
            raise UsageError(f"{path}: vocabulary needs an architecture with frozen = 1 or more")
        earlier = {MODEL}
        for stage in recipe.stages:
            where = f"{path}, stage {stage.name}"
            _expect(where, "architecture", {stage.architecture}, {MODEL, *recipe.architectures})
            _expect(where, "corpus", {*stage.schedule.passes, *stage.taught}, {OWN, *CORPORA})
            _expect(where, "earlier stage", {*stage.teachers, stage.start or MODEL}, earlier)
            _expect(where, "head", {*(stage.native or ())}, {"arc", *HEADS})
            if bool(stage.teachers) != bool(stage.taught):
                raise UsageError(f"{where}: teachers and taught go together")
            if stage.name in earlier:
                raise UsageError(f"{where}: an earlier stage has that name")
            earlier.add(stage.name)
        return recipe

    @classmethod
    def built_in(cls, lang: str) -> Self:
        """The recipe that makes a language's shipped model."""
        return cls.read(
            RECIPES / f"{'default' if lang == DEFAULT else get_language_directory(lang).name}.toml"
        )

    @classmethod
    def _decoded(cls, path: Path) -> Self:
        try:
            return msgspec.toml.decode(path.read_bytes(), type=cls)
        except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
            raise UsageError(f"{path} is not a recipe: {error}") from error

    @property
    def has_folds(self) -> bool:
        """Whether it trains a graph stage of its own."""
        return self.folds > 1

    def stage(self, name: str) -> Stage:
        return next(stage for stage in self.stages if stage.name == name)

    def lineage(self, stage: Stage) -> list[Stage]:
        """A stage and all that it learns from, the earliest first."""
        names = {stage.name}
        for each in reversed(self.stages):
            if each.name in names:
                names |= {*each.teachers, each.start or each.name}
        return [each for each in self.stages if each.name in names]


def _expect(where: str, kind: str, names: set[str], valid: set[str]) -> None:
    if unknown := sorted(names - valid):
        choices = ", ".join(sorted(valid))
        raise UsageError(f"{where}: no {kind} {unknown[0]!r}: choose from {choices}")
