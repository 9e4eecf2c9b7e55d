"""What the HTTP and MCP servers offer. A request carries its texts, and can name no file."""

import threading
from functools import lru_cache
from typing import Annotated

import msgspec
from pydantic import BaseModel, Field

from timeloom.api import Timeline
from timeloom.document import MAX_CHARACTERS, Document, Time
from timeloom.lang import list_languages
from timeloom.pipeline import Only, Pipeline
from timeloom.questions.answer import Answer
from timeloom.timeline.selection import View
from timeloom.times.phrase import MAX_PHRASE_LENGTH, read_phrase
from timeloom.views import timeline_json

# Exactly the days of the calendar, so that the schema allows nothing that is then refused.
_DAY = (
    "[1-9][0-9]{3}-((0[13578]|1[02])-(0[1-9]|[12][0-9]|3[01])|(0[469]|11)-(0[1-9]|[12][0-9]|30)"
    "|02-(0[1-9]|1[0-9]|2[0-8]))"
    "|([1-9][0-9](0[48]|[2468][048]|[13579][26])|([2468][048]|[13579][26])00)-02-29"
)
_CLOCK = (
    "[T ]([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9]([.,][0-9]{1,9})?)?"
    "(Z|[+-](0[0-9]|1[0-4])(:?[0-5][0-9])?)?"
)
Date = Annotated[
    str | None,
    Field(
        pattern=f"^({_DAY})({_CLOCK})?$",
        description="When it was written, as 2024-03-06 or 2024-03-06T14:30. "
        "Without it, words such as “yesterday” stay unresolved.",
    ),
]
Lang = Annotated[
    str | None,
    Field(
        pattern=f"^({'|'.join(list_languages())})$",
        description="By default, the server's language.",
    ),
]
Id = Annotated[str, Field(max_length=1000, description="What a citation calls the text.")]
Prose = Annotated[str, Field(max_length=MAX_CHARACTERS, examples=["She resigned on Monday."])]
Phrase = Annotated[str, Field(max_length=MAX_PHRASE_LENGTH, examples=["last Friday"])]
Part = Annotated[Only | None, Field(description="“times” finds times alone, which is quicker.")]
EntryView = Annotated[
    View,
    Field(description="“key” has the key events alone, and “default” all but background events."),
]
Question = Annotated[str, Field(min_length=1, max_length=500, examples=["When did she resign?"])]


class Text(BaseModel, frozen=True):
    """A text, with what a citation calls it."""

    text: Prose
    id: Id = ""
    date: Date = None
    lang: Lang = None


class Service:
    """One pipeline, which takes one document at a time from any number of threads."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._lock = pipeline, threading.Lock()
        # A request can't name an earlier one, so each new question brings the same texts again.
        self._get_timeline = lru_cache(maxsize=1)(self._create_timeline)

    def annotate(self, text: Text, only: Only | None = None) -> Document:
        document = Document(id=text.id, lang=text.lang, text=text.text)
        with self._lock:
            return self._pipeline(document, text.date, only=only)

    def build_timeline(self, texts: list[Text], view: View) -> msgspec.Raw:
        timeline = self._get_timeline(tuple(texts)).select(view=view)
        with self._lock:
            return msgspec.Raw(msgspec.json.format(timeline_json(timeline), indent=-1))

    def ask(self, question: str, texts: list[Text]) -> Answer:
        timeline = self._get_timeline(tuple(texts))
        with self._lock:
            return timeline.ask(question, self._pipeline)

    def normalize(self, phrase: str, date: str | None) -> list[Time]:
        with self._lock:
            return [time for _, time in read_phrase(phrase, self._pipeline.tagger, date)]

    def _create_timeline(self, texts: tuple[Text, ...]) -> Timeline:
        named = (t.model_copy(update={"id": t.id or str(n)}) for n, t in enumerate(texts, 1))
        return Timeline(map(self.annotate, named))
