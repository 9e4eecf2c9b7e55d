"""What has been found to hold, and how firmly."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from timeloom.dating.dates import is_dating_link
from timeloom.questions.inference.evidence import Step
from timeloom.timeline import Relation


class Basis(IntEnum):
    """What a finding rests on, from the weakest."""

    NOTHING = 0
    RANK = 1
    GUESSED_LINKS = 2
    ENTAILED = 3


class Finding(NamedTuple):
    """Whether something holds, or None where that is open, with the reason in words."""

    holds: bool | None
    reason: str
    basis: Basis = Basis.NOTHING
    steps: tuple[Step, ...] = ()


def all_of(findings: Iterable[Finding]) -> Finding:
    own = list(findings)
    for holds in (False, None):
        if failing := [each for each in own if each.holds is holds]:
            return max(failing, key=lambda each: each.basis)
    reason = "; ".join(dict.fromkeys(each.reason for each in own if each.reason))
    basis = min((each.basis for each in own), default=Basis.ENTAILED)
    return Finding(True, reason, basis, tuple(step for each in own for step in each.steps))


class Untold(Exception):
    """The text does not tell. The argument says why."""

    def __init__(self, reason: str, steps: Iterable[Step] = ()) -> None:
        super().__init__(reason)
        self.steps = tuple(steps)


def basis_of(relation: Relation) -> Basis:
    return Basis.ENTAILED if all(map(is_dating_link, relation.links)) else Basis.GUESSED_LINKS
