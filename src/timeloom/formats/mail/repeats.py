"""Skips the quoted messages whose text repeats a mail, or a fuller quotation, of the same run."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from timeloom.document import Block, Document, Place
from timeloom.headers import get_display_name, get_header_blocks, split_mailbox

_T = TypeVar("_T")
_SENTENCE = re.compile(r"\S.*?(?:[.!?](?=\s)|\Z)", re.DOTALL)
# Quoting adds link targets and image names, and wraps the lines anew.
_IGNORED = re.compile(
    r"<(?:mailto:|https?:|tel:)[^<>]{1,2000}>|\[(?:cid|image):[^]]{1,200}\]|[\W_]"
)
# Several people may write a shorter sentence, such as "I agree", on one day.
_MIN_DISTINCTIVE_LENGTH = 40
_MAX_CANDIDATES = 3
_MAX_DELAY_MINUTES = 3
# A search for substrings takes time in proportion to the product of two lengths.
_MAX_SEARCH_LENGTH = 50_000
ADDED_TEXT_NOTE = "has text that the quoted mail itself lacks, whose writer and date are unknown"


class _Sentence(NamedTuple):
    block: Block
    start: int
    end: int
    letters: str


class _KnownMessage(NamedTuple):
    """`letters` has each sentence's letters and digits, in lower case."""

    letters: tuple[str, ...]
    is_original: bool
    minute: int | None


def deduplicate_quotes(pairs: Iterable[tuple[_T, Document]]) -> Iterator[tuple[_T, Document]]:
    """Yields `pairs`, with the quoted messages last and without the text that they repeat."""
    index, quoted_pairs = _MessageIndex(), []
    for pair in pairs:
        if pair[1].quoted:
            quoted_pairs.append(pair)
            continue
        if pair[1].message or pair[1].date_source == "mail header":
            index.add(pair[1], _split_sentences(pair[1]))
        yield pair
    documents = [document for _, document in quoted_pairs]
    documents.sort(key=lambda document: (not document.date, -len(document.text)))
    results = {id(document): index.deduplicate(document) for document in documents}
    for key, document in quoted_pairs:
        if result := results[id(document)]:
            yield key, result


class _MessageIndex:
    """Finds messages by a distinctive sentence, or by their sender and time of sending."""

    def __init__(self) -> None:
        self._messages: list[_KnownMessage] = []
        # Hashes keep the index small, as it grows with the input.
        self._numbers: dict[int, int] = {}

    def add(self, document: Document, sentences: list[_Sentence]) -> None:
        for key in (*_list_sentence_keys(document, sentences), *_list_envelope_keys(document)):
            for day in (None, _get_day(document)):
                self._numbers.setdefault(hash((key, day)), len(self._messages))
        letters = tuple(sentence.letters for sentence in sentences)
        self._messages.append(_KnownMessage(letters, not document.quoted, _get_minute(document)))

    def deduplicate(self, document: Document) -> Document | None:
        """Returns `document`, or only the part of it that is new, or None if no part is."""
        sentences = _split_sentences(document)
        same_envelope = self._find_messages(document, _list_envelope_keys(document))
        matches = same_envelope + self._find_messages(
            document, _list_sentence_keys(document, sentences)
        )
        known = {letters for message in matches for letters in message.letters}
        joined = " ".join("".join(message.letters)[:_MAX_SEARCH_LENGTH] for message in matches)
        new = [s for s in sentences if s.letters not in known and s.letters not in joined]
        is_copy = len(new) < len(sentences) and (
            same_envelope or 2 * _count_letters(new) <= _count_letters(sentences)
        )
        if not (is_copy or (same_envelope and not sentences)):
            self.add(document, sentences)
            return document
        # A gateway appends its own footers.
        new = [s for s in new if s.block.kind != "boilerplate" or re.search(r"\d", s.letters)]
        if not new:
            return None
        if document.events or document.times:
            # Annotations refer to offsets in the whole text.
            return document
        # Text that the mail itself lacks was inserted later, by somebody who quoted it.
        is_inserted = any(message.is_original for message in matches)
        self.add(document, sentences)
        return _extract_sentences(document, new) if is_inserted else document

    def _find_messages(self, document: Document, keys: list[object]) -> list[_KnownMessage]:
        # A quotation shows the date in the zone of whoever quoted it.
        days = (day - 1, day, day + 1) if (day := _get_day(document)) else (None,)
        numbers = (self._numbers.get(hash((key, day))) for key in keys for day in days)
        counts = Counter(number for number in numbers if number is not None)
        messages = (self._messages[number] for number, _ in counts.most_common(_MAX_CANDIDATES))
        return [message for message in messages if _is_close(message.minute, _get_minute(document))]


def _split_sentences(document: Document) -> list[_Sentence]:
    blocks = document.blocks or (Block(0, len(document.text), "paragraph"),)
    sentences = (
        _Sentence(block, *match.span(), _IGNORED.sub("", match[0]).lower())
        for block in blocks[len(get_header_blocks(document)) :]
        for match in _SENTENCE.finditer(document.text, block.start, block.end)
    )
    return [sentence for sentence in sentences if sentence.letters]


def _count_letters(sentences: list[_Sentence]) -> int:
    return sum(len(s.letters) for s in sentences if s.block.kind != "boilerplate")


def _get_day(document: Document) -> int | None:
    return date.fromisoformat(document.date[:10]).toordinal() if document.date else None


def _get_minute(document: Document) -> int | None:
    """The minute of sending is the same in every zone, give or take half an hour."""
    minute = (document.date or "")[len("2024-03-06T14:") :][:2]
    return int(minute) % 30 if minute else None


def _is_close(first_minute: int | None, second_minute: int | None) -> bool:
    """Some clients quote the time of delivery."""
    if first_minute is None or second_minute is None:
        return True
    return (first_minute - second_minute + _MAX_DELAY_MINUTES) % 30 <= 2 * _MAX_DELAY_MINUTES


def _list_sender_keys(document: Document) -> list[str]:
    """The senders "Lee, Ann", "Ann Lee" and ann.lee@example.com have one key in common."""
    sender = (document.message and document.message.sender) or document.author or ""
    words = sorted(re.findall(r"\w\w+", get_display_name(sender).lower()))
    return list(filter(None, (" ".join(words), split_mailbox(sender)[1].lower())))


def _list_envelope_keys(document: Document) -> list[object]:
    minute = _get_minute(document)
    return [(sender, minute) for sender in _list_sender_keys(document) if minute is not None]


def _list_sentence_keys(document: Document, sentences: list[_Sentence]) -> list[object]:
    senders = _list_sender_keys(document)
    keys: list[object] = []
    for sentence in sentences:
        if sentence.block.kind != "boilerplate":
            is_distinctive = len(sentence.letters) >= _MIN_DISTINCTIVE_LENGTH
            keys += [(sentence.letters, sender) for sender in ([""] if is_distinctive else senders)]
    return keys


def _extract_sentences(document: Document, sentences: list[_Sentence]) -> Document:
    """Returns an undated document of `sentences`, which keep their citations."""
    pieces, places, blocks, offset = [], [], [], 0
    citations = iter(document.places)
    citation, next_citation = None, next(citations, None)
    for sentence in sentences:
        while next_citation and next_citation.start <= sentence.start:
            citation, next_citation = next_citation, next(citations, None)
        pieces.append(text := document.text[sentence.start : sentence.end])
        places += [Place(offset, citation.label)] if citation else []
        blocks.append(replace(sentence.block, start=offset, end=offset + len(text)))
        offset += len(text) + len("\n\n")
    return Document(
        id=document.id,
        origin=document.origin,
        quoted=True,
        text="\n\n".join(pieces),
        places=tuple(places),
        blocks=tuple(blocks),
        notes=(ADDED_TEXT_NOTE,),
    )
