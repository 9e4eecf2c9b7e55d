"""What happened in an accident, as data that a person can edit. None means "not told"."""

import re
from collections.abc import Collection, Iterator
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from timeloom.errors import InputError
from timeloom.scene.kinds import COLORS, KINDS, Kind

FORMAT = 1
MAX_PARTICIPANTS, MAX_EVENTS = 12, 30

Action = Literal["drive", "overtake", "turn", "brake", "stop", "collide", "leave_road", "overturn"]
Approach = Literal["behind", "oncoming", "crossing"]
Side = Literal["left", "right"]
Shape = Literal["straight", "bend", "crossing", "roundabout"]
Setting = Literal["rural", "urban"]
Landing = Literal["side", "roof"]

# It takes one of these to make an accident.
MISHAPS = ("collide", "leave_road", "overturn")
WITH_VICTIM = ("overtake", "collide")
NEED_WHEELS_DOWN = ("drive", "overtake", "turn")
FOR_WALKERS = ("drive", "stop", "collide", "overturn")
# The events that each detail applies to.
_DETAILS = {
    "side": ("turn", "leave_road", "collide"),
    "approach": ("collide",),
    "lands_on": ("overturn",),
}


class Participant(Struct, frozen=True, forbid_unknown_fields=True):
    """A road user or an obstacle. An implied one is needed by an event, but never named."""

    id: str
    type: str
    color: str | None = None
    parked: bool = False
    implied: bool = False
    # The report's words for it.
    mentions: tuple[str, ...] = ()

    @property
    def kind(self) -> Kind:
        return KINDS[self.type]


class Incident(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One event. `approach` is how the two in a collision came towards each other."""

    type: Action
    actor: str
    victim: str | None = None
    side: Side | None = None
    approach: Approach | None = None
    lands_on: Landing | None = None
    # The report says only that the actor tried to, or was about to.
    attempted: bool = False
    # The sentence that tells it, counted from 1, and the words there.
    sentence: int | None = None
    words: str | None = None

    @property
    def parties(self) -> tuple[str, ...]:
        return (self.actor,) if self.victim is None else (self.actor, self.victim)


class Road(Struct, frozen=True, forbid_unknown_fields=True):
    name: str | None = None
    shape: Shape | None = None
    setting: Setting | None = None
    # The side that traffic keeps to.
    traffic: Side | None = None


class Template(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The events are in the order in which they happen. Raises InputError if it makes no sense."""

    template: int = FORMAT
    lang: str | None = None
    when: str | None = None
    place: str | None = None
    road: Road = Road()
    participants: tuple[Participant, ...]
    events: tuple[Incident, ...]
    # What was assumed or left out in reading the report.
    notes: tuple[str, ...] = ()
    sentences: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if fault := next(_faults(self), None):
            raise InputError(fault)

    @property
    def by_id(self) -> dict[str, Participant]:
        return {each.id: each for each in self.participants}

    @classmethod
    def from_json(cls, text: str | bytes) -> "Template":
        """Raises InputError with the place of the first fault."""
        try:
            return msgspec.json.decode(text, type=cls)
        except msgspec.ValidationError as error:
            raise InputError(_explained(str(error))) from None
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise InputError(f"is not valid JSON: {_with_line(str(error), text)}") from None

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"


def _faults(template: Template) -> Iterator[str]:
    if template.template != FORMAT:
        yield f"is a template of format {template.template}: expected {FORMAT}"
    for name, most in (("participants", MAX_PARTICIPANTS), ("events", MAX_EVENTS)):
        if not 1 <= (count := len(getattr(template, name))) <= most:
            yield f"has {count} {name}: expected 1 to {most}"
    ids = [each.id for each in template.participants]
    for number, each in enumerate(template.participants, 1):
        if not each.id.strip() or each.id in ids[: number - 1]:
            yield f"participant {number}: id is {each.id!r}: expected a name of its own"
        if each.type not in KINDS:
            yield f"participant {number}: {_not_among('type', each.type, KINDS)}"
        if each.color is not None and each.color not in COLORS:
            yield f"participant {number}: {_not_among('color', each.color, COLORS)}"
    overturned: set[str] = set()
    for number, event in enumerate(template.events, 1):
        for fault in event_faults(event, template.by_id, overturned):
            yield f"event {number} ({event.type}): {fault}"
        if event.sentence is not None and not 1 <= event.sentence <= len(template.sentences):
            count = len(template.sentences)
            yield f"event {number}: sentence is {event.sentence}, but there are {count} sentences"
        if event.type == "overturn":
            overturned.add(event.actor)


def event_faults(
    event: Incident, participants: dict[str, Participant], overturned: Collection[str]
) -> Iterator[str]:
    """What makes an event impossible, given who has overturned before it."""
    if event.type not in get_args(Action):
        yield _not_among("type", event.type, get_args(Action))
    for role, id in zip(("actor", "victim"), event.parties, strict=False):
        if id not in participants:
            yield _not_among(role, id, participants)
            return
    if (event.victim is None) == (event.type in WITH_VICTIM):
        yield "needs a victim" if event.victim is None else "takes no victim"
    if event.actor == event.victim:
        yield f"{event.actor!r} is both actor and victim"
    for detail, types in _DETAILS.items():
        if getattr(event, detail) is not None and event.type not in types:
            yield f"takes no {detail}, which is for {', '.join(types)}"
    families = [participants[id].kind.family for id in event.parties]
    if families[0] == "obstacle" or (families[0] == "walker" and event.type not in FOR_WALKERS):
        yield f"the actor {event.actor!r} is not a vehicle"
    if event.type == "collide" and "vehicle" not in families:
        yield "one of the two must be a vehicle"
    if event.type == "overtake" and families[-1] != "vehicle":
        yield f"the victim {event.victim!r} is not a vehicle"
    if event.type in NEED_WHEELS_DOWN and event.actor in overturned:
        yield f"{event.actor!r} has overturned by then"


def _not_among(name: str, value: str, choices: Collection[str]) -> str:
    return f"{name} is {value!r}: choose from {', '.join(choices)}"


def _explained(message: str) -> str:
    """The library's message, counting from 1 as ours do, and with the valid choices."""
    fault, _, path = message.partition(" - at `$.")
    path = path.removesuffix("`")
    choices = {
        "type": Action, "approach": Approach, "side": Side, "traffic": Side, "shape": Shape,
        "setting": Setting, "lands_on": Landing,
    }  # fmt: skip
    owners: dict[str, type[Struct]]
    owners = {"": Template, "road": Road, "events": Incident, "participants": Participant}
    if fault.startswith("Invalid enum value"):
        fault += f": choose from {', '.join(get_args(choices[path.rpartition('.')[2]]))}"
    elif "unknown field" in fault:
        fields = msgspec.structs.fields(owners[path.partition("[")[0]])
        fault += f": choose from {', '.join(field.name for field in fields)}"
    path = re.sub(r"s\[(\d+)\]", lambda match: f" {int(match[1]) + 1}", path).replace(".", ", ")
    return f"{path}: {fault[0].lower()}{fault[1:]}" if path else fault[0].lower() + fault[1:]


def _with_line(message: str, text: str | bytes) -> str:
    data = text.encode(errors="replace") if isinstance(text, str) else text

    def line(match: re.Match[str]) -> str:
        return "line " + str(data.count(b"\n", 0, int(match[1])) + 1)

    return re.sub(r"byte (\d+)", line, message.removeprefix("JSON is malformed: "))
