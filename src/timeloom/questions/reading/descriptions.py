"""An event as a question tells it: its own words, and the constraints on it."""

from msgspec import Struct

from timeloom.document import Time
from timeloom.events.tree import NOUNS
from timeloom.questions.reading.frames import Frame
from timeloom.questions.reading.readings import readings
from timeloom.questions.reading.sentence import Sentence

ORDERING = ("before", "after")
OVERLAPPING = ("during", "when", "with")


class Constraint(Struct, frozen=True):
    """How the event must lie to another or to a time: "two days after the storm"."""

    relation: str
    anchor: "Description | Time"
    distance: Time | None = None
    # Whether the distance is a limit, as in "within two days of".
    at_most: bool = False


class Description(Struct, frozen=True, eq=False):
    """An event as a question tells it. `frames` are the ways to read it, the likeliest first."""

    question: str
    text: str
    words: tuple[int, ...]
    frames: tuple[Frame, ...]
    constraints: tuple[Constraint, ...]
    # Counts from 1, and -1 is the last.
    ordinal: int | None = None
    # Whether the question orders it, and so takes it for granted.
    is_compared: bool = False

    @property
    def is_state(self) -> bool:
        """Whether the words tell of something that lasts, as "was in hospital" does."""
        for frame in self.frames[:1]:
            sentence, head = frame.sentence, frame.head
            is_result = sentence.is_a(head, "resulting") and sentence.has(head, "be")
            return is_result or sentence.is_a(head, "states") or not frame.is_verb
        return False


def describe(sentence: Sentence, words: range, is_compared: bool = True) -> Description:
    """The event that a range of words tells, with the constraints that it holds."""
    own, constraints = _split(sentence, words)
    ordinal = next(filter(None, map(sentence.ordinal, own)), None)
    frames = tuple(readings(sentence, own))
    shown = [word for word in own if word > own[0] or not sentence.is_a(word, "auxiliary")]
    text = sentence.tree.get_text(shown[0], shown[-1] + 1) if shown else ""
    is_compared = is_compared or any(each.relation in ORDERING for each in constraints)
    question = sentence.document.text
    return Description(question, text, tuple(own), frames, tuple(constraints), ordinal, is_compared)


def _split(sentence: Sentence, words: range) -> tuple[list[int], list[Constraint]]:
    """The event's own words, and its constraints. One on an event takes the rest of the range."""
    language = sentence.language
    starting = {place[0]: (time, place[1]) for time, place in sentence.times}
    own: list[int] = []
    constraints: list[Constraint] = []
    word, distance, at_most, is_range = words.start, None, False, False
    while word < words.stop:
        relation, rest = _signal(sentence, word, language.signals)
        weak, weak_rest = _signal(sentence, word, language.time_signals)
        if distance and at_most and sentence.is_a(word, "of"):
            relation, rest = "after", word + 1
        elif is_range and sentence.is_a(word, "and"):
            relation, rest = "by", word + 1
        elif not relation and (weak_rest in starting or word in starting):
            relation, rest = ("during", word) if word in starting else (weak, weak_rest)
        if not relation or rest >= words.stop:
            own.append(word)
            word += 1
            continue
        time, end = starting.get(rest, (None, rest))
        if time and time.type in ("DURATION", "SET") and not time.earliest:
            at_most, word = sentence.is_a(word, "at_most"), end
            if time.offset or at_most:
                distance = time
            else:
                constraints.append(Constraint("for", time))
        elif time and not _modifies_noun(sentence, end, words):
            is_range = relation == "between"
            constraints.append(Constraint("since" if is_range else relation, time))
            word = end
        elif time and (word == rest or relation == weak):
            # "The 1998 bombing" picks one bombing out.
            constraints.append(Constraint("during", time))
            word = end
        else:
            anchors = _anchors(sentence, relation, range(rest, words.stop))
            constraints += [Constraint(*each, distance, at_most) for each in anchors]
            break
    return own, constraints


def _signal(
    sentence: Sentence, word: int, signals: dict[tuple[str, ...], str]
) -> tuple[str | None, int]:
    """The relation that the words from here on signal, and the word after them."""
    for phrase, relation in signals.items():
        if tuple(sentence.tree.forms[word : word + len(phrase)]) == phrase:
            is_inside_time = all(each in sentence.timed for each in (word, word + len(phrase)))
            if not is_inside_time:
                return relation, word + len(phrase)
    return None, word


def _modifies_noun(sentence: Sentence, end: int, words: range) -> bool:
    tree = sentence.tree
    return end in words and tree.tags[end] in NOUNS and tree.heads[end - 1] >= end


def _anchors(sentence: Sentence, relation: str, words: range) -> list[tuple[str, Description]]:
    joints = [word for word in words[1:-1] if sentence.is_a(word, "and")]
    if relation != "between" or not joints:
        return [("after" if relation == "between" else relation, describe(sentence, words))]
    first, second = range(words.start, joints[0]), range(joints[0] + 1, words.stop)
    return [("after", describe(sentence, first)), ("before", describe(sentence, second))]
