"""TempEval-2007's training data: TimeBank texts with six coarse relations, in three tasks."""

from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from timeloom.document import Document
from timeloom.formats import read


def read_training(corpora: Path) -> Iterator[Document]:
    """Each text once, with the links of tasks A and B (to times) and of task C (between events).

    The two files of a text differ in white space, but give its events and times the same ids.
    """
    folder = corpora / "tempeval-2007/tempeval_training/data"
    for name in sorted({path.name for path in folder.glob("task*/*.tml")}):
        first, *others = read(*sorted(folder.glob(f"task*/{name}")))
        known = {each.id for each in first.events}
        more = (a for other in others for a in other.links if {a.source, a.target} <= known)
        yield replace(first, id=Path(name).stem, links=(*first.links, *more))
