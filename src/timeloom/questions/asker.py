"""From a question in words to its answer."""

import re

from msgspec.structs import replace

from timeloom.errors import UsageError
from timeloom.pipeline import Pipeline
from timeloom.questions.answer import UNKNOWN, Answer
from timeloom.questions.formal import FORMAL, answer_formal
from timeloom.questions.inference.findings import Untold
from timeloom.questions.inquiry import Inquiry
from timeloom.questions.kinds import KINDS
from timeloom.questions.languages import languages_in, shipped_for
from timeloom.questions.reading.parsing import parse
from timeloom.questions.reading.vocabulary import load_vocabulary
from timeloom.timeline import Chronology

MAX_QUESTION = 500


class Asker:
    """Answers questions about one timeline. The first question builds an index of its words."""

    def __init__(self, timeline: Chronology, pipeline: Pipeline | None = None) -> None:
        self._timeline, self._pipeline = timeline, pipeline or shipped_for(timeline)
        self._languages = languages_in(timeline, self._pipeline)
        self._inquiries: dict[str, Inquiry] = {}
        self._inquiry = self._inquiry_in(self._languages[0])

    def serves(self, timeline: Chronology, pipeline: Pipeline | None) -> bool:
        return timeline is self._timeline and pipeline in (None, self._pipeline)

    def ask(self, text: str) -> Answer:
        if not isinstance(text, str):
            raise UsageError(f"a question is a string, not {type(text).__name__}")
        self._inquiry = self._inquiry_in(self._language_of(text[:MAX_QUESTION]))
        inquiry, kind = self._inquiry, "formal"
        if len(text) > MAX_QUESTION or not text.strip():
            return self._refusal("too_long" if text.strip() else "empty")
        inquiry.begin()
        text, notes = self._respelled(text.encode(errors="replace").decode())
        try:
            if formal := FORMAL.fullmatch(text):
                answer = answer_formal(inquiry, *formal.groups())
            elif question := parse(text, inquiry.pipeline):
                answer = KINDS[kind := question.kind](inquiry, question)
            else:
                return self._refusal("unsupported")
        except Untold as untold:
            answer = inquiry.answer(UNKNOWN, inquiry.say("unknown", reason=untold), untold.steps)
            others = [code for code in self._languages if code != inquiry.pipeline.lang]
            if others and kind != "formal":
                notes.append(inquiry.say("other_languages", languages=", ".join(others)))
        return replace(answer, kind=kind, text=" ".join([answer.text, *notes]))

    def _inquiry_in(self, lang: str) -> Inquiry:
        if lang not in self._inquiries:
            self._inquiries[lang] = Inquiry(self._timeline, self._pipeline.for_language(lang))
        return self._inquiries[lang]

    def _language_of(self, text: str) -> str:
        """Of the documents' languages, the one that knows most of a question's words."""
        if len(self._languages) == 1:
            return self._languages[0]
        words = re.findall(r"[^\W\d_]+", text.lower())
        return max(self._languages, key=lambda code: load_vocabulary(code).familiarity(words))

    def _respelled(self, text: str) -> tuple[str, list[str]]:
        """The question without its slips of the pen, and a note for each."""
        notes = []

        def spelled(word: re.Match[str]) -> str:
            if not (own := self._inquiry.library.index.respelled(word[0].lower())):
                return word[0]
            own = own.capitalize() if word[0][0].isupper() else own
            notes.append(self._inquiry.say("respelled", asked=word[0], found=own))
            return own

        return re.sub(r"\w+", spelled, text), notes

    def _refusal(self, phrase: str) -> Answer:
        say, patterns = self._inquiry.say, self._inquiry.vocabulary.language.patterns
        examples = {own.kind: own.example for _, own in patterns if own.is_shown}
        listed = " ".join(map(say.quoted, examples.values()))
        return Answer(UNKNOWN, say(phrase, limit=MAX_QUESTION, help=say("help", examples=listed)))
