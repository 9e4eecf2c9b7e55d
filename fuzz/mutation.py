"""Changes an input by whole words, numbers, fields and lines, so that most of it still parses."""

import re
from collections.abc import Callable, Sequence
from random import Random

_WORD, _NUMBER, _LINE = re.compile(r"[^\W\d]+"), re.compile(r"\d+"), re.compile(r".*\n|.+")
_STRETCH = re.compile(r"\w+\W*|\W")
_NUMBERS = (
    *("0", "00", "0000", "1", "01", "12", "13", "24", "29", "30", "31", "32", "53", "60", "99"),
    *("366", "0001", "1582", "2000", "9999", "10000", "99999", "9" * 12, "9" * 30, "0.5", "-1"),
    *("X", "XX", "XXXX", "٢٠٢٤", "１２", "²", "½"),
)
# What case folding, normalising, splitting and XML each treat in a way of their own.
_CHARACTERS = (
    "\0\t\n\r\x0c\x1c\x85\xa0\xad\u0301\u200b\u2028\ufeff\uffffİıſßﬁK😀’–…"
    " \"'&<>[](){}|?~*\\/:;,.+-_"
)


class Mutator:
    """`field` finds the places in an input that take any word of the dictionary."""

    def __init__(
        self,
        seeds: Sequence[str],
        words: Sequence[str],
        field: re.Pattern[str],
        mutate_bytes: Callable[[bytes, int], bytes],
    ) -> None:
        self._words, self._field, self._mutate_bytes = words, field, mutate_bytes
        self._lines = [line for seed in seeds for line in _LINE.findall(seed)]
        self._names = sorted({name for each in (*seeds, *words) for name in _WORD.findall(each)})

    def mutate(self, data: bytes, limit: int, random: Random) -> bytes:
        """The input with one change. One time in ten, libFuzzer makes it in the raw bytes."""
        if not data or random.random() < 0.1:
            return self._mutate_bytes(data, limit)
        text, pick = data.decode(errors="surrogateescape"), random.choice
        changes: list[tuple[int, re.Pattern[str], Callable[[str], str]]] = [
            (6, self._field, lambda old: pick(self._words)),
            (3, self._field, lambda old: f"{old} {pick(self._words)}"),
            (2, self._field, lambda old: pick(self._field.findall(text))),
            (2, self._field, self._garbled),
            (3, _NUMBER, lambda old: pick(_NUMBERS)),
            (2, _NUMBER, lambda old: "".join(random.choices("0123456789", k=len(old)))),
            (2, _WORD, lambda old: pick(self._names)),
            (1, _WORD, lambda old: pick((old.upper(), old.lower(), old.title()))),
            (2, _STRETCH, lambda old: ""),
            (2, _STRETCH, lambda old: old + pick(_CHARACTERS)),
            (1, _STRETCH, lambda old: old * pick((2, 3, 40))),
            (1, _LINE, lambda old: old * pick((0, 0, 2))),
            (2, _LINE, lambda old: f"{old}{pick(('', ' ', ', '))}{pick(self._lines)}"),
        ]
        ((_, pattern, change),) = random.choices(changes, [weight for weight, _, _ in changes])
        if found := list(pattern.finditer(text)):
            old = pick(found)
            text = text[: old.start()] + change(old[0]) + text[old.end() :]
        return text.encode(errors="surrogateescape")[:limit]

    def _garbled(self, field: str) -> str:
        data = field.encode(errors="surrogateescape") or b" "
        return self._mutate_bytes(data, len(data) + 8).decode(errors="ignore")
