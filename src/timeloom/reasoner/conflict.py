"""Contradictions between links, and their descriptions."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from timeloom.document import DOCUMENT_DATE, Document, Link, Mention, Time

# The origin of links that a time expression implies, such as "two days later".
IMPLIED = "implied"


@dataclass(frozen=True, slots=True)
class LinkFormatter:
    """Formats links with the text of their mentions."""

    document: Document
    mentions: Mapping[str, Mention]

    def format_mention(self, id: str) -> str:
        """An event or time, quoted, with its id and any value."""
        if id == DOCUMENT_DATE:
            return f"the time of writing ({', '.join(filter(None, (id, self.document.date)))})"
        if (mention := self.mentions.get(id)) is None:
            return id
        value = f", {mention.value}" if isinstance(mention, Time) else ""
        return f'"{" ".join(mention.text.split())}" ({id}{value})'

    def format_link(self, link: Link) -> str:
        """A link, followed by its id if it has one."""
        tag = link.id or (IMPLIED if link.origin == IMPLIED else "")
        source, target = map(self.format_mention, (link.source, link.target))
        return f"{source} {link.relation} {target}" + (f" [{tag}]" if tag else "")


@dataclass(frozen=True, slots=True)
class Conflict:
    """A rejected link, and the earlier links that together contradict it."""

    link: Link
    against: tuple[Link, ...]
    formatter: LinkFormatter = field(repr=False, compare=False)

    @property
    def document(self) -> Document:
        return self.formatter.document

    @property
    def uses_calendar(self) -> bool:
        """Whether the cycle depends on the calendar order of two dates."""
        links = self.link, *self.against
        degrees = Counter(id for link in links for id in (link.source, link.target))
        return any(degree % 2 for degree in degrees.values())

    def format_reasons(self) -> list[str]:
        """One line for each cause of the contradiction."""
        lines = [self.formatter.format_link(link) for link in self.against]
        if self.uses_calendar:
            return [*lines, "the calendar"]
        return lines or ["it links something to itself"]

    def __str__(self) -> str:
        reasons = "; ".join(self.format_reasons())
        return f"{self.formatter.format_link(self.link)} contradicts: {reasons}"
