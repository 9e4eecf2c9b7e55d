"""Resolves Word's style inheritance and automatic numbering."""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from timeloom.formats.paragraphs import format_number, parse_integer

# From a property's local name to its value.
Properties = dict[str, str]

_OFF_VALUES = ("0", "false", "off")
_RUN_PROPERTIES = ("strike", "dstrike", "vanish", "vertAlign", "position")
_PARAGRAPH_PROPERTIES = ("outlineLvl", "numId", "ilvl", "pStyle", "rStyle")
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVEL_COUNT = 9


def is_enabled(properties: Properties, *names: str) -> bool:
    """Whether any of the toggle properties `names` is on."""
    return any(properties.get(name, "0") not in _OFF_VALUES for name in names)


class Styles:
    """The style definitions. `w` is the namespace prefix, which differs in Strict files."""

    def __init__(self, root: Any, w: str) -> None:
        self._w = w
        self._tags = {w + name: name for name in (*_RUN_PROPERTIES, *_PARAGRAPH_PROPERTIES)}
        elements = () if root is None else root.iterchildren(f"{w}style")
        self._elements = {element.get(f"{w}styleId"): element for element in elements}
        self._cache: dict[str, Properties] = {}

    def get_run_properties(self, run: Any, paragraph_properties: Properties) -> Properties:
        """Returns the effective properties of `run`."""
        if not len(run) or run[0].tag != f"{self._w}rPr":
            return paragraph_properties
        direct = self._collect(run[0].iterchildren(*self._tags))
        return paragraph_properties | self._resolve(direct.get("rStyle")) | direct

    def get_paragraph_properties(self, paragraph: Any) -> Properties:
        """Returns the effective properties of `paragraph`, which its runs inherit."""
        direct = self._collect_paragraph_properties(paragraph)
        return self._resolve(direct.get("pStyle")) | direct

    def _resolve(self, style_id: str | None) -> Properties:
        if style_id is None:
            return {}
        if style_id not in self._cache:
            w, chain, current = self._w, {}, style_id
            while current in self._elements and current not in chain:
                chain[current] = self._elements[current]
                current = get_child_value(chain[current], w, "basedOn") or ""
            properties: Properties = {}
            for style in reversed(chain.values()):
                if re.match(r"(?i)heading \d|title$", get_child_value(style, w, "name") or ""):
                    properties["outlineLvl"] = "0"
                properties |= self._collect(style.iterfind(f"{w}rPr/*"))
                properties |= self._collect_paragraph_properties(style)
            self._cache[style_id] = properties
        return self._cache[style_id]

    def _collect_paragraph_properties(self, element: Any) -> Properties:
        properties: Properties = {}
        for container in element.iterchildren(f"{self._w}pPr"):
            properties |= self._collect(container)
            for numbering in container.iterchildren(f"{self._w}numPr"):
                properties |= self._collect(numbering)
        return properties

    def _collect(self, elements: Any) -> Properties:
        tags, attribute = self._tags, f"{self._w}val"
        return {tags[e.tag]: e.get(attribute, "1") for e in elements if e.tag in tags}


class _Level(NamedTuple):
    start: int
    number_format: str
    template: str
    style_id: str | None
    restarts: bool


class Numbering:
    """Computes the numbers that Word shows. Call `advance` once for each paragraph, in order."""

    def __init__(self, root: Any, w: str) -> None:
        self._w = w
        # From a numId to the id of the counters that it shares, and its levels.
        self._lists: dict[str, tuple[str, dict[int, _Level]]] = {}
        self._start_overrides: dict[tuple[str, int], int] = {}
        self._counters: dict[str, dict[int, int]] = defaultdict(dict)
        if root is None:
            return
        abstracts = {e.get(f"{w}abstractNumId"): e for e in root.iterchildren(f"{w}abstractNum")}
        by_style = {get_child_value(e, w, "styleLink"): key for key, e in abstracts.items()}
        levels = {key: self._parse_levels(e.iterfind(f"{w}lvl")) for key, e in abstracts.items()}
        for instance in root.iterchildren(f"{w}num"):
            if (key := get_child_value(instance, w, "abstractNumId")) not in abstracts:
                continue
            if link := get_child_value(abstracts[key], w, "numStyleLink"):
                key = by_style.get(link, key)
            overridden = self._parse_levels(instance.iterfind(f"{w}lvlOverride/{w}lvl"))
            self._lists[list_id := instance.get(f"{w}numId")] = (str(key), levels[key] | overridden)
            for override in instance.iterchildren(f"{w}lvlOverride"):
                if start := get_child_value(override, w, "startOverride"):
                    index = parse_integer(override.get(f"{w}ilvl"))
                    self._start_overrides[list_id, index] = parse_integer(start)

    def advance(self, properties: Properties) -> tuple[str, int] | None:
        """Returns a list paragraph's number ("" for a bullet) and level, and None for others."""
        if (list_id := properties.get("numId", "")) not in self._lists:
            return None
        key, levels = self._lists[list_id]
        style_id = properties.get("pStyle", "")
        linked = next((i for i, level in levels.items() if level.style_id == style_id), 0)
        if (index := parse_integer(properties.get("ilvl"), linked)) not in levels:
            return None
        counters = self._counters[key]
        following = counters[index] + 1 if index in counters else levels[index].start
        counters[index] = self._start_overrides.pop((list_id, index), following)
        for other, level in levels.items():
            if other < index:
                counters.setdefault(other, level.start)
            elif other > index and level.restarts:
                counters.pop(other, None)
        if levels[index].number_format in ("bullet", "none"):
            return "", index

        def format_counter(match: re.Match[str]) -> str:
            if (other := int(match[1]) - 1) not in counters or other not in levels:
                return ""
            style = _NUMBER_STYLES.get(levels[other].number_format, "1")
            return format_number(counters[other], style)

        return re.sub(r"%(\d)", format_counter, levels[index].template[:100]), index

    def _parse_levels(self, elements: Any) -> dict[int, _Level]:
        w = self._w
        return {
            parse_integer(element.get(f"{w}ilvl")) % _LEVEL_COUNT: _Level(
                start=parse_integer(get_child_value(element, w, "start")),
                number_format=get_child_value(element, w, "numFmt") or "decimal",
                template=get_child_value(element, w, "lvlText") or "",
                style_id=get_child_value(element, w, "pStyle"),
                restarts=get_child_value(element, w, "lvlRestart") != "0",
            )
            for element in elements
        }


def get_child_value(element: Any, w: str, name: str) -> str | None:
    """Returns the `val` of the child `name`: "" if it has none, and None without the child."""
    child = next(element.iterchildren(w + name), None)
    return None if child is None else str(child.get(f"{w}val", ""))
