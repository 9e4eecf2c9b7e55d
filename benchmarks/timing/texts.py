"""What the benchmark reads: prose that nothing was trained on or tuned to, and three odd texts."""

import datetime
import random
import re
from collections.abc import Callable
from functools import cache
from itertools import islice
from pathlib import Path
from zipfile import ZipFile

FOLDER = "unlabelled-nltk"
DATE = "2006-12-01"


@cache
def _archive(corpora: Path, name: str) -> dict[str, str]:
    with ZipFile(corpora / FOLDER / f"{name}.zip") as archive:
        files = sorted(file for file in archive.namelist() if file.endswith(".txt"))
        return {Path(file).stem: archive.read(file).decode("latin-1") for file in files}


def sentences(corpora: Path) -> list[str]:
    """Rural news from the Australian Broadcasting Corporation, which has a sentence a line."""
    lines = map(str.strip, _archive(corpora, "abc")["rural"].splitlines())
    return list(dict.fromkeys(line for line in lines if line.endswith(".")))


def articles(corpora: Path) -> list[str]:
    """Its science news, of about 500 words each."""
    stories = re.split(r"\n\s*\n", _archive(corpora, "abc")["science"])
    return [story for story in stories if 450 <= len(story.split()) <= 550]


def books(corpora: Path, words: int, count: int) -> list[str]:
    """Stretches of the State of the Union addresses, one after the other."""
    return _stretches("\n\n".join(_archive(corpora, "state_union").values()), words, count)


def prose(corpora: Path, words: int) -> str:
    """All of those as one text, which has a million words."""
    parts = (*_archive(corpora, "abc").values(), *_archive(corpora, "state_union").values())
    return _stretches("\n\n".join(parts), words, 1)[0]


def unbroken(corpora: Path, words: int) -> str:
    return " ".join(re.findall(r"[a-z0-9]+", prose(corpora, words).lower())[:words])


def all_dates(corpora: Path, words: int) -> str:
    chance, first = random.Random(0), datetime.date(1950, 1, 1)
    days = (first + datetime.timedelta(chance.randrange(25_000)) for _ in range(words // 3))
    return ", ".join(f"{day.day} {day:%B %Y}" for day in days)


def one_day(corpora: Path, words: int) -> str:
    """An event for every eight words."""
    pick = random.Random(0).choice
    names, verbs = ("Ann", "Bo", "Carl", "Dina"), ("signed", "paid", "sent", "cancelled", "opened")
    return " ".join(
        f"On 4 March 2004 {pick(names)} {pick(verbs)} order {n}." for n in range(words // 8)
    )


Maker = Callable[[Path, int], str]


def _stretches(text: str, words: int, count: int) -> list[str]:
    starts = [word.start() for word in islice(re.finditer(r"\S+", text), 0, None, words)]
    if len(starts) <= count:
        raise ValueError(f"the corpus has fewer than {words * count:,} words")
    return [text[starts[n] : starts[n + 1]] for n in range(count)]
