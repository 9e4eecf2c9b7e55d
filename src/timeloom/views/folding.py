"""One row for an event that several sources tell."""

from collections import defaultdict
from collections.abc import Sequence

from timeloom.timeline import Chronology, Entry
from timeloom.views.dates import format_marked_date

_MOST_NAMED = 3


def fold(timeline: Chronology, groups: Sequence[Sequence[Entry]]) -> dict[int, list[int]]:
    """The number of each group of entries that gets a row, with those of the groups it holds."""
    number_of = {id(entry): number for number, group in enumerate(groups) for entry in group}
    heads = {id(other): entry for entry in timeline.accounts for other in entry.also}
    above = list(range(len(groups)))

    def root(number: int) -> int:
        while above[number] != number:
            number = above[number]
        return number

    for number, (lead, *_) in enumerate(groups):
        if id(lead) in heads and id(heads[id(lead)]) in number_of:
            above[number] = root(number_of[id(heads[id(lead)])])
    held = defaultdict(list)
    for number in range(len(groups)):
        if root(number) != number:
            held[root(number)].append(number)
    # The account that stands for an event can be a mere note on another row, as "he said" is.
    rowless = {key: head for key, head in heads.items() if id(head) not in number_of}
    return {
        number: held[number]
        for number, group in enumerate(groups)
        if root(number) == number and any(timeline.selects(rowless.get(id(e), e)) for e in group)
    }


def remarks(entries: Sequence[Entry]) -> list[str]:
    """What a reader must know about a row that its own source doesn't say."""
    against = list({id(e): e for entry in entries for e in entry.disputed_by}.values())
    versions = [
        f"{each.citation} says {format_marked_date(each)}" for each in against[:_MOST_NAMED]
    ]
    lines = [f"conflict: {', '.join(dict.fromkeys(versions))}"] if versions else []
    if any(each.edit.is_correction for entry in entries for each in (entry, *entry.also)):
        lines.append("corrected")
    return lines
