"""Finds the mails that a question is about, by their senders, recipients and attachments."""

import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from timeloom.document import Message
from timeloom.headers import get_display_name, get_header_blocks, is_header_event, is_reply_subject
from timeloom.questions.matching.happenings import Happening
from timeloom.questions.matching.moments import MomentIndex
from timeloom.questions.reading.descriptions import Description
from timeloom.questions.reading.sentence import Sentence
from timeloom.questions.reading.vocabulary import Vocabulary
from timeloom.timeline import Chronology, Entry

_WORD = re.compile(r"[^\W_]+")
_SENTENCE = re.compile(r"(?:[^.!?\n]|\n(?!\n)|\.(?=\S)|(?<=\b[A-Z][a-z])\.)+")
# The word class that opens each part of a question, and that part.
_PARTS = {"mail_from": "sender", "mail_to": "recipient", "mail_about": "topic"}


class MessageQuery(NamedTuple):
    """`terms` has the lemmas of each part: sender, recipient, object and topic."""

    terms: dict[str, set[str]]
    # The part that "who" stands for, if any.
    asked_part: str | None
    # Whether the mail itself is named, and not only something that was sent.
    names_mail: bool
    is_reply: bool


class _Envelope(NamedTuple):
    """The lemmas by which a question can refer to one mail."""

    entry: Entry
    sender: set[str]
    recipients: set[str]
    enclosures: set[str]
    subject: set[str]


class MessageIndex:
    """The entries that stand for the sending of a mail."""

    def __init__(self, timeline: Chronology, moments: MomentIndex, vocabulary: Vocabulary) -> None:
        self._timeline, self._moments, self._vocabulary = timeline, moments, vocabulary

    def find(self, description: Description) -> list[Happening]:
        """Returns the mails that fit `description`, if it is about sending one."""
        if not self._envelopes or not (query := parse_message_query(description)):
            return []
        envelopes = (envelope for envelope in self._envelopes if self._matches(envelope, query))
        return [self._moments.build_happening(envelope.entry) for envelope in envelopes]

    @cached_property
    def _envelopes(self) -> list[_Envelope]:
        return [
            self._build_envelope(entry, entry.document.message)
            for entry in self._timeline
            if entry.document.message and is_header_event(entry.document, entry.event)
        ]

    def _build_envelope(self, entry: Entry, message: Message) -> _Envelope:
        text, blocks = entry.document.text, get_header_blocks(entry.document)
        # "Attached is the final letter" says what was sent, which "I will send it" does not.
        enclosures = self._get_lemmas(text[: blocks[0].end].partition(", attaching ")[2])
        attaching = self._vocabulary.language["mail_attached"]
        for sentence in _SENTENCE.findall(text, blocks[-1].end):
            if not attaching.isdisjoint(_WORD.findall(sentence.lower())):
                enclosures |= self._get_lemmas(sentence)
        sender = self._get_lemmas(message.sender or "")
        recipients = self._get_lemmas(" ".join(message.recipients))
        return _Envelope(
            entry, sender, recipients, enclosures, self._get_lemmas(message.subject or "")
        )

    def _matches(self, envelope: _Envelope, query: MessageQuery) -> bool:
        terms, document = query.terms, envelope.entry.document
        assert document.message
        objects = envelope.recipients | envelope.enclosures
        objects |= envelope.subject if query.names_mail else set()
        # In "the letter to Senator Roe", the addressee belongs to the enclosure.
        describes_enclosure = terms["object"] and terms["object"] <= envelope.enclosures
        return (
            terms["sender"] <= envelope.sender
            and terms["recipient"] <= (objects if describes_enclosure else envelope.recipients)
            and terms["object"] <= objects
            and (not query.is_reply or is_reply_subject(document.message.subject or ""))
            and (not terms["topic"] or terms["topic"] <= self._get_lemmas(document.text))
        )

    def _get_lemmas(self, text: str) -> set[str]:
        return set(map(self._vocabulary.lemma, _WORD.findall(text.lower())))


def parse_message_query(description: Description) -> MessageQuery | None:
    """Splits a description such as "Ann sent the letter to Bo" into its parts, by word order."""
    if not description.frames:
        return None
    sentence, words = description.frames[0].sentence, description.words
    verbs = (word for word in words if sentence.is_a(word, "sending", "writing"))
    verb = min(verbs, key=lambda word: sentence.is_a(word, "mail_noun"), default=None)
    names_mail = any(sentence.is_a(word, "mail_noun") for word in words)
    if verb is None and not names_mail:
        return None
    is_passive = verb is not None and _is_passive(sentence, verb)
    terms, asked_part = defaultdict[str, set[str]](set), None
    part = first_part = "object" if is_passive else "sender"
    for word in words:
        if marked := next((p for name, p in _PARTS.items() if sentence.is_a(word, name)), None):
            part = part if part == "topic" else marked
        elif part != "topic" and (word == verb or sentence.is_a(word, "mail_noun")):
            # One writes to a person, and writing a report is not sending it.
            part = "recipient" if word == verb and sentence.is_a(word, "writing") else "object"
        elif sentence.is_a(word, "person_asking"):
            # "To whom did Ann send it?" goes on with the subject.
            asked_part, part = part, first_part
        elif sentence.is_content(word) and sentence.ordinal(word) is None:
            is_subject = words[0] == verb and _is_subject(sentence, word)
            lemmas = map(
                sentence.vocabulary.lemma, _WORD.findall(sentence.tree.words[word].lower())
            )
            terms["sender" if is_subject and not is_passive else part].update(lemmas)
    if asked_part == "sender" and terms["sender"]:
        # "Who did Ann email?"
        asked_part = "recipient"
    is_reply = verb is not None and sentence.is_a(verb, "replying")
    has_object = names_mail or any(terms[part] for part in ("recipient", "object", "topic"))
    return MessageQuery(terms, asked_part, names_mail, is_reply) if has_object else None


def list_parties(happening: Happening, part: str) -> list[str]:
    """Returns the name of the sender, or those of the recipients, of a mail."""
    message = happening.start.document.message or Message()
    mailboxes = filter(None, [message.sender]) if part == "sender" else message.recipients
    return list(map(get_display_name, mailboxes))


def _is_passive(sentence: Sentence, verb: int) -> bool:
    return bool(sentence.tree.get_children(verb, "nsubj:pass", "aux:pass")) or sentence.has(
        verb, "be"
    )


def _is_subject(sentence: Sentence, word: int) -> bool:
    """Swedish questions put the subject after the verb."""
    tree = sentence.tree
    head = tree.heads[word] if tree.deprels[word] == "flat" else word
    return tree.deprels[head] == "nsubj" and tree.tags[head] == "PROPN"
