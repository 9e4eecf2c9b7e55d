"""The birth and the death that a reference work gives in brackets: "Ada Byron (1815-1852)"."""

from timeloom.document import Time
from timeloom.questions.matching.happenings import Happening, Moment
from timeloom.questions.matching.moments import set_time
from timeloom.questions.reading.frames import Frame
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.sentence import Sentence

# The mentions of a name that are looked at. Such brackets follow its first one in a document.
_MENTIONS = 8


def bracketed(library: Library, asked: Frame) -> list[Happening]:
    """The births or deaths that a frame asks about, if it does."""
    question = asked.sentence
    is_death = question.is_a(asked.head, "death")
    names = {question.terms[w] for w in asked.slot_words if question.is_name(w)}
    if not names or not (is_death or question.is_a(asked.head, "birth")):
        return []
    for number in library.rarest(sorted(names)).ordered[:_MENTIONS]:
        sentence = library.sentence(number)
        if dates := _lifetime(sentence, names):
            time = dates[is_death]
            moment = Moment(sentence.document, question.terms[asked.head], time.start, None)
            return [Happening([set_time(moment, time)])]
    return []


def _lifetime(sentence: Sentence, names: set[str]) -> list[Time]:
    forms = sentence.tree.forms
    if "(" not in forms or ")" not in forms:
        return []
    opening, closing = forms.index("("), forms.index(")")
    first = opening
    while first and sentence.tree.words[first - 1][0].isupper():
        first -= 1
    dates = [time for time, (start, _) in sentence.times if opening < start < closing]
    are_dates = len(dates) == 2 and all(time.type == "DATE" for time in dates)
    return dates if are_dates and names.issubset(forms[first:opening]) else []
