"""Reads WordNet's database files. NLTK's reader needs a file that Debian's package lacks."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from timeloom.errors import UsageError

DEBIAN = Path("/usr/share/wordnet")
HYPERNYM = "@"
# WordNet's parts of speech, by those of Universal Dependencies.
PARTS = {"VERB": "verb", "AUX": "verb", "NOUN": "noun", "ADJ": "adj", "ADV": "adv"}
_ENDINGS = {
    "noun": "s: ses:s xes:x zes:z ches:ch shes:sh men:man ies:y",
    "verb": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "adj": "er: est: er:e est:e",
    "adv": "",
}


class Synset(NamedTuple):
    """`file` numbers its broad class, such as verbs of motion. Pointers lead to offsets."""

    offset: int
    file: int
    words: list[str]
    pointers: list[tuple[str, int]]
    definition: str


class WordNet:
    """Each file is read when it is first needed, so a method that needs none does without."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or DEBIAN
        self._content = cache(self._content_of)
        self._table = cache(self._table_of)
        self.synset = cache(self._synset_at)

    def lemma(self, form: str, tag: str) -> str:
        """The base form of a word in lower case, or the word if WordNet knows none."""
        if not (part := PARTS.get(tag)):
            return form
        if irregular := self._table(f"{part}.exc").get(form):
            return irregular.split()[0]
        rules = (rule.split(":") for rule in _ENDINGS[part].split())
        bases = [form.removesuffix(old) + new for old, new in rules if form.endswith(old)]
        known = self._table(f"index.{part}")
        # Many plurals have entries of their own, as "talks" has; but "boss" is not "Bos".
        choices = [form, *bases] if form.endswith("ss") or part == "adj" else [*bases, form]
        return next((base for base in choices if base in known and len(base) > 1), form)

    def senses(self, lemma: str, tag: str) -> list[Synset]:
        """The commonest first."""
        part = PARTS.get(tag)
        if not part or not (entry := self._table(f"index.{part}").get(lemma)):
            return []
        fields = entry.split()
        return [self.synset(part, int(offset)) for offset in fields[-int(fields[1]) :]]

    def verbs(self) -> list[str]:
        return list(self._table("index.verb"))

    def _synset_at(self, part: str, offset: int) -> Synset:
        content = self._content(f"data.{part}")
        entry, _, gloss = content[offset : content.index("\n", offset)].partition("|")
        _, file, _, count, *fields = entry.split()
        after_words = 2 * int(count, 16)
        pointers = fields[after_words + 1 :][: 4 * int(fields[after_words])]
        return Synset(
            offset,
            int(file),
            [word.partition("(")[0].lower() for word in fields[:after_words:2]],
            list(zip(pointers[::4], map(int, pointers[1::4]), strict=True)),
            gloss.partition('"')[0].strip(" ;"),
        )

    def _table_of(self, name: str) -> dict[str, str]:
        lines = (line.partition(" ") for line in self._content(name).splitlines())
        return {word: rest for word, _, rest in lines if word}

    def _content_of(self, name: str) -> str:
        if not (path := self.folder / name).is_file():
            raise UsageError(
                f"WordNet's {name} is not in {self.folder}: "
                "apt install wordnet-base, or name its folder with --wordnet DIR"
            )
        # Offsets count bytes.
        return path.read_bytes().decode("latin-1")
