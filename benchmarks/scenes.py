"""Scores the ordering and the templates of model-labelled accident reports, and prints each miss.

python benchmarks/scenes.py benchmarks/scenes/held-out.toml [--carsim DIR]

DIR is made by `timeloom train --method carsim`. docs/scenes.md defines the measures.
"""

import argparse
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations
from pathlib import Path

import numpy as np

import timeloom
from timeloom import Document, Event, Link
from timeloom.lang.wordnet import WordNet
from timeloom.methods.measures import Scores, setzer_gaizauskas
from timeloom.methods.parsing import Parsed, Parser
from timeloom.methods.work import Work
from timeloom.scene import Scene, Template

# "{voltade|4}" happens at step 4, "{olyckan|3-5}" lasts from 3 to 5, and "{bor|?}" has no place.
MARK = re.compile(r"\{([^|{}]+)\|(\?|\d+(?:-\d+)?)\}")
PARTS = ("participants", "events", "road", "place")


def labelled(marked: str) -> Document:
    """The text without its marks, with the events and every relation that the marks give."""
    events, steps, removed = [], {}, 0
    for number, match in enumerate(MARK.finditer(marked)):
        start, id = match.start() - removed, f"g{number:03}"
        events.append(Event(id, start, start + len(match[1]), match[1]))
        removed += len(match[0]) - len(match[1])
        if match[2] != "?":
            first, _, last = match[2].partition("-")
            steps[id] = int(first), int(last or first)
    links = [
        Link("TLINK", a, b, relation)
        for a, b in permutations(steps, 2)
        if (relation := relation_of(steps[a], steps[b]))
    ]
    return Document(text=MARK.sub(r"\1", marked), events=tuple(events), links=tuple(links))


def relation_of(a: tuple[int, int], b: tuple[int, int]) -> str | None:
    if a == b:
        return "SIMULTANEOUS"
    if a[1] < b[0]:
        return "BEFORE"
    return "INCLUDES" if a[0] <= b[0] and b[1] <= a[1] else None


def ordering_score(gold: Parsed, found: Document, links: list[Link]) -> Scores:
    """A found event stands for the labelled one that it overlaps."""
    names = {}
    for event in gold.events.values():
        overlapping = [e for e in found.events if e.start < event.end and event.start < e.end]
        names |= {each.id: event.id for each in overlapping[-1:]}
    renamed = [
        Link(a.kind, names.get(a.source, a.source), names.get(a.target, a.target), a.relation)
        for a in links
    ]
    return setzer_gaizauskas(gold, renamed)


def in_sequence(events: list[Event]) -> list[Link]:
    return [Link("TLINK", a.id, b.id, "BEFORE") for a, b in pairwise(events)]


def timeline_links(document: Document) -> list[Link]:
    """The links, and then the timeline's order for each pair that they leave open."""
    ranked = sorted(document.events, key=lambda event: event.rank)
    pairs = sorted(combinations(ranked, 2), key=lambda pair: pair[1].rank - pair[0].rank)
    return [*document.links, *(Link("TLINK", a.id, b.id, "BEFORE") for a, b in pairs)]


def outline(template: Template) -> tuple[dict[str, str], list[list[str]]]:
    """The participants and the events, as the labels write them."""
    participants = {
        each.id: " ".join(filter(None, (each.type, each.color, each.implied and "implied")))
        for each in template.participants
    }
    return participants, [[e.type, *e.parties] for e in template.events if e.type != "drive"]


def wrong_parts(report: dict, template: Template | None) -> Iterator[str]:
    if template is None or "events" not in report:
        yield from PARTS if (template is None) == ("events" in report) else ()
        return
    participants, events = outline(template)
    wanted, told = report["participants"], [each.split() for each in report["events"]]
    if sorted(participants.values()) != sorted(wanted.values()):
        yield "participants"
    # The names differ, so those in the same places must stand for each other throughout.
    alike = [(each[0], len(each)) for each in events] == [(each[0], len(each)) for each in told]
    pairs = {
        pair
        for ours, theirs in zip(events, told, strict=False)
        for pair in zip(ours[1:], theirs[1:], strict=False)
    }
    one_to_one = len(pairs) == len(dict(pairs)) == len({theirs for _, theirs in pairs})
    same_types = all(participants[a].split()[0] == wanted[b].split()[0] for a, b in pairs)
    if not (alike and one_to_one and same_types):
        yield "events"
    elif any(participants[a] != wanted[b] for a, b in pairs):
        yield "participants"
    if (template.road.name, template.road.shape) != (report.get("road"), report.get("shape")):
        yield "road"
    if template.place not in report.get("place", [None]):
        yield "place"


def template_of(document: Document, loom: timeloom.Pipeline) -> Template | None:
    try:
        scene = Scene.from_report(document, loom)
        scene.encode("glb")
    except timeloom.InputError:
        return None
    return scene.template


def score(path: Path, carsim: Path | None) -> None:
    file = tomllib.loads(path.read_text(encoding="utf-8"))
    loom, trees = timeloom.load(file["lang"]), None
    if carsim:
        from timeloom.methods.pipeline import MethodPipeline

        trees = MethodPipeline("carsim", carsim, file["lang"])
    right, scores = Counter(), defaultdict(list)
    for report in file["reports"]:
        gold = labelled(report["text"])
        found = loom(gold.text, report["date"])
        template = template_of(found, loom)
        wrong = sorted(set(wrong_parts(report, template)))
        right.update(part for part in PARTS if part not in wrong)
        right["all"] += not wrong
        if wrong:
            seen = template and (*outline(template), template.road, template.place)
            print(f"  {report['id']}: wrong {', '.join(wrong)}: {seen or 'no scene'}")
        if gold.links:
            systems = {
                "narrative order": (found, in_sequence(list(found.events))),
                "links alone": (found, list(found.links)),
                "timeline": (found, timeline_links(found)),
            }
            if trees:
                own = trees(gold.text, report["date"])
                systems["Carsim's trees"] = own, list(own.links)
            parsed = Parser(loom.network, WordNet(None), Work())(gold)
            for name, system in systems.items():
                scores[name].append(ordering_score(parsed, *system))
    total = len(file["reports"])
    parts = ", ".join(f"{part} {right[part]}" for part in PARTS)
    print(f"{path.name}: templates {right['all']}/{total} ({right['all'] / total:.0%}); {parts}")
    for name, own in scores.items():
        f1, precision, recall = np.mean(own, axis=0)
        error = np.std([each.f1 for each in own], ddof=1) / len(own) ** 0.5
        print(f"  {name}: F {f1:.1f} ± {1.96 * error:.1f}, P {precision:.1f}, R {recall:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--carsim", type=Path, metavar="DIR")
    arguments = parser.parse_args()
    for path in arguments.files:
        score(path, arguments.carsim)


if __name__ == "__main__":
    main()
