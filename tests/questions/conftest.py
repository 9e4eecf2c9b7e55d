import re

import pytest

import timeloom
from timeloom.document import Document, Event, Link, Time

MARK = re.compile(r"\[([^\]|]+)\|([^\]]+)\]")


@pytest.fixture(scope="session")
def loom():
    return timeloom.load()


@pytest.fixture(scope="session")
def marked():
    """Builds a document with given links, so that a test does not depend on a model's.

    In the text, `[sold|e1]` is an event and `[May|t1 2020-05]` a time; more fields follow as
    `name=value`. Links are written `e1 BEFORE e2`, with any confidence and kind after them.
    """

    def build(text, links="", id="memo", date=None):
        events, times = [], []
        while match := MARK.search(text):
            name, *rest = match[2].split()
            fields = dict(each.split("=") for each in rest if "=" in each)
            place = name, match.start(), match.start() + len(match[1]), match[1]
            if name.startswith("e"):
                events.append(Event(*place, **{"tense": "PAST", "pos": "VERB", **fields}))
            else:
                kind = fields.pop("type", "DURATION" if rest[0].startswith("P") else "DATE")
                times.append(Time(*place, kind, rest[0], **fields))
            text = text[: match.start()] + match[1] + text[match.end() :]
        made = []
        for source, relation, target, *rest in map(str.split, filter(None, links.split(","))):
            kind = next((each for each in rest if each.endswith("LINK")), "TLINK")
            confidence = next((float(each) for each in rest if each[0].isdigit()), None)
            made.append(Link(kind, source, target, relation, confidence))
        return Document(
            id=id, date=date, text=text, events=tuple(events), times=tuple(times), links=tuple(made)
        )

    return build


@pytest.fixture(scope="session")
def claim(marked):
    """One story with an event of each standing, and a time of each type."""
    return timeloom.Timeline(
        marked(
            "A storm [flooded|e1] the mill on [3 March 2020|t1 2020-03-03].\n"
            "Anna Berg [reported|e2] the damage on [5 March 2020|t2 2020-03-05].\n"
            "An assessor [inspected|e3] the mill in [April 2020|t3 2020-04].\n"
            "The insurer [rejected|e4] the claim in [2021|t4 2021] because the roof was old.\n"
            "Berg did not [appeal|e5 status=negated].\n"
            "She [worked|e6] in Oslo from [2001|t5 2001] to [2009|t6 2009].\n"
            "The bank may [sell|e7 status=hypothetical] the land.\n"
            "A mediator will [visit|e8 status=planned tense=FUTURE] "
            "on [2 May 2022|t7 2022-05-02].\n"
            "The board [meets|e9 tense=PRESENT] [every week|t8 P1W type=SET].\n"
            "Twelve workers [repaired|e10] the wheel for [six days|t9 P6D].",
            "e1 IS_INCLUDED t1, e2 IS_INCLUDED t2, e3 IS_INCLUDED t3, e4 IS_INCLUDED t4,"
            "e6 BEGUN_BY t5, e6 ENDED_BY t6, e8 IS_INCLUDED t7, e10 DURING t9",
            date="2022-01-10",
        )
    )
