"""Names for entries that stay the same when files are added, renamed or edited elsewhere."""

import re
from bisect import bisect, bisect_left
from collections import Counter
from hashlib import blake2b
from itertools import compress

from timeloom.document import Document, Span
from timeloom.headers import mask_body_spans

# No spreadsheet takes these for a number or a date, and they spell no word.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_POWERS = [len(_LETTERS) ** n for n in range(7)]
_WORD = re.compile(r"\w+")
# Two shorter texts can be alike without one being a copy of the other.
_COPY = 20
_KEY = re.compile(rf"([{_LETTERS}]{{7}})[^a-z]?([{_LETTERS}]{{7}})")


def keys_in(text: str) -> list[str]:
    """The keys in a cell, whatever has become of their case and their hyphens."""
    return ["-".join(parts) for parts in _KEY.findall(text.lower())]


def keys_of(document: Document, sentences: list[Span]) -> dict[str, str]:
    """Each event's key, by id: a part for its word in its sentence, and one for its document.

    Two events have one key only if their documents are copies of each other.
    """
    text = document.text
    texts = [" ".join(_WORD.findall(text, *span)).lower() for span in sentences]
    words = [word.start() for span in sentences for word in _WORD.finditer(text, *span)]
    # A mail's header and footers are no part of its identity.
    body = " ".join(compress(texts, mask_body_spans(document, sentences)))
    name = document.id if len(body.split()) < _COPY else ""
    own = _digest(name, document.date and document.date[:10], document.author, body)
    digests = [_digest(each) for each in texts]
    starts = [start for start, _ in sentences]
    seen: Counter[tuple[str, int]] = Counter()
    ids: dict[str, str] = {}
    for event in document.events:
        index = max(bisect(starts, event.start) - 1, 0)
        place = digests[index], bisect(words, event.start) - bisect_left(words, starts[index])
        # Among the events of a long book, two digests can be equal by chance.
        while True:
            seen[place] += 1
            if (key := f"{_digest(*place, seen[place])}-{own}") not in ids:
                break
        ids[key] = event.id
    return {id: key for key, id in ids.items()}


def get_instance_key(event_key: str, index: int) -> str:
    """Returns the key of the instance `index` of an event. The first has the event's own."""
    word_part, document_part = event_key.split("-")
    return f"{_digest(word_part, index)}-{document_part}" if index else event_key


def _digest(*parts: object) -> str:
    number = int.from_bytes(blake2b(ascii(parts).encode(), digest_size=8).digest())
    return "".join([_LETTERS[number // power % len(_LETTERS)] for power in _POWERS])
