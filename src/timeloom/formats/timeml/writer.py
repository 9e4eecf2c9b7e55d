"""Writes TimeML that is valid under TempEval-3's schema, and logs what it has to omit."""

import logging
import re
from collections.abc import Iterable, Iterator

from lxml import etree
from msgspec.structs import replace

from timeloom.document import DOCUMENT_DATE, Document, Event, Instance, Link, Mention, Time
from timeloom.formats.checks import DefectLog, describe_link, describe_lost_dates
from timeloom.formats.timeml import schema
from timeloom.formats.timeml.markup import Element, iter_unused_ids
from timeloom.reasoner.relations import ANCHOR_RELATIONS

_log = logging.getLogger(__name__)
_INVALID_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_INSTANCE_ATTRIBUTES = ("tense", "aspect", "polarity", "pos", "modality")


def encode(document: Document) -> bytes:
    """The content of the document's `.tml` file."""
    writer = _Writer(document)
    data = etree.tostring(writer.build_tree(), encoding="UTF-8", xml_declaration=True)
    for note in (*writer.defects.format_notes(), *describe_lost_dates(document, writer.links)):
        _log.warning("%s: %s", document.id, note)
    return data + b"\n"


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.defects = DefectLog()
        self.mentions = self._drop_overlaps([*document.times, *document.events, *document.signals])
        self.events = [m for m in self.mentions if isinstance(m, Event)]
        times = [m for m in self.mentions if isinstance(m, Time)]
        signals = [m for m in self.mentions if not isinstance(m, Event | Time)]
        self.event_ids = _map_ids("e", self.events)
        self.signal_ids = _map_ids("s", signals)
        self.date_in_text = self._contains_date(times)
        # A t0 in the text that is no longer the date is renamed, as the DCT takes its id.
        self.timex_ids = _map_ids("t", times, reserved=DOCUMENT_DATE)
        if self.date_in_text:
            self.timex_ids[DOCUMENT_DATE] = DOCUMENT_DATE
        self.time_ids = self.timex_ids | {DOCUMENT_DATE: DOCUMENT_DATE}
        instances = list(_iter_instances(self.events, document.links))
        ids = _assign_valid_ids("ei", [instance.id for _, instance in instances])
        self.instances = dict(zip(ids, instances, strict=True))
        # A link without an instance refers to the event's first one.
        self.instance_ids: dict[tuple[str, str | None], str] = {}
        for id, (event_id, instance) in self.instances.items():
            self.instance_ids[event_id, instance.id] = id
            self.instance_ids.setdefault((event_id, None), id)
        self.links = [link for link in document.links if self._validate_link(link)]

    def build_tree(self) -> Element:
        document = self.document
        root = etree.Element("TimeML")
        if document.lang and re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", document.lang):
            root.set("{http://www.w3.org/XML/1998/namespace}lang", document.lang)
        etree.SubElement(root, "DOCID").text = _INVALID_XML.sub(" ", document.id)
        if not self.date_in_text:
            self._add_date(etree.SubElement(root, "DCT"))
        self._add_text(etree.SubElement(root, "TEXT"))
        for id, (event_id, instance) in self.instances.items():
            self._add_instance(root, id, event_id, instance)
        link_ids = _assign_valid_ids("l", [link.id for link in self.links])
        for id, link in zip(link_ids, self.links, strict=True):
            self._add_link(root, id, link)
        root.text = "\n"
        for child in root:
            child.tail = "\n"
        return root

    def _drop_overlaps(self, mentions: list[Mention]) -> list[Mention]:
        """Sorts the mentions, and drops those that overlap an earlier or a longer one."""
        kept: list[Mention] = []
        for mention in sorted(mentions, key=lambda m: (m.start, m.end > m.start, -m.end)):
            if kept and mention.start < kept[-1].end:
                self.defects.add("left out mentions that overlap another", mention.id)
            else:
                kept.append(mention)
        return kept

    def _contains_date(self, times: list[Time]) -> bool:
        """Whether a reader would find the document date among `times` if no DCT is written."""
        candidates = (t for name in schema.DATE_FUNCTIONS for t in times if t.function == name)
        if not (time := next(candidates, None)) or time.id != DOCUMENT_DATE:
            return False
        # A document's date is written without zero seconds.
        return self.document.date in (time.value, time.value.removesuffix(":00"))

    def _add_date(self, parent: Element) -> None:
        date = self.document.date or ""
        type = "TIME" if "T" in date else "DATE"
        attributes = {"tid": DOCUMENT_DATE, "type": type, "value": schema.coarsen_value(date, type)}
        self._add(parent, "TIMEX3", **attributes, functionInDocument="CREATION_TIME").text = date

    def _add_text(self, body: Element) -> None:
        # Replaces each invalid XML character with a space, which preserves offsets.
        text = _INVALID_XML.sub(" ", self.document.text)
        for index in (match.start() for match in _INVALID_XML.finditer(self.document.text)):
            self.defects.add("wrote spaces for characters that XML can't hold, at", str(index))
        starts = [mention.start for mention in self.mentions] + [len(text)]
        body.text = text[: starts[0]]
        for mention, next_start in zip(self.mentions, starts[1:], strict=True):
            element = self._add_mention(body, mention)
            element.text = text[mention.start : mention.end]
            element.tail = text[mention.end : next_start]

    def _add_mention(self, body: Element, mention: Mention) -> Element:
        if isinstance(mention, Event):
            return self._add_event(body, mention)
        if not isinstance(mention, Time):
            return self._add(body, "SIGNAL", sid=self.signal_ids[mention.id])
        value = schema.coarsen_value(mention.value, mention.type)
        if value != mention.value:
            self.defects.add("wrote vaguer values where the schema has no such form", mention.value)
        return self._add(
            body,
            "TIMEX3",
            tid=self.timex_ids[mention.id],
            type=mention.type,
            value=value,
            mod=mention.mod,
            quant=mention.quant,
            freq=mention.freq,
            functionInDocument=mention.function,
            anchorTimeID=self.time_ids.get(mention.anchor or ""),
            beginPoint=self.time_ids.get(mention.begin_point or ""),
            endPoint=self.time_ids.get(mention.end_point or ""),
        )

    def _add_event(self, body: Element, event: Event) -> Element:
        attributes: dict[str, str | None] = {"class": event.class_}
        if not self._get_instance_id(event.id, None):
            attributes |= {name: getattr(event, name) for name in _INSTANCE_ATTRIBUTES}
        return self._add(body, "EVENT", eid=self.event_ids[event.id], **attributes)

    def _add_instance(self, root: Element, id: str, event_id: str, instance: Instance) -> None:
        self._add(
            root,
            "MAKEINSTANCE",
            eventID=self.event_ids[event_id],
            eiid=id,
            **{name: getattr(instance, name) for name in _INSTANCE_ATTRIBUTES},
            cardinality=instance.cardinality,
            signalID=self.signal_ids.get(instance.signal or ""),
        )

    def _validate_link(self, link: Link) -> bool:
        is_valid = link.relation in schema.RELATIONS.get(link.kind, ()) and all(
            end in self.event_ids or (link.kind == "TLINK" and end in self.time_ids)
            for end in (link.source, link.target)
        )
        if not is_valid and link.relation not in ANCHOR_RELATIONS:
            self.defects.add("left out links that the schema can't hold", describe_link(link))
        return is_valid

    def _add_link(self, root: Element, id: str, link: Link) -> None:
        related = "subordinatedEventInstance" if link.kind == "SLINK" else "relatedToEventInstance"
        self._add(
            root,
            link.kind,
            lid=id,
            relType=link.relation,
            eventInstanceID=self._get_instance_id(link.source, link.source_instance),
            timeID=self.time_ids.get(link.source),
            **{related: self._get_instance_id(link.target, link.target_instance)},
            relatedToTime=self.time_ids.get(link.target),
            signalID=self.signal_ids.get(link.signal or ""),
            origin=link.origin,
        )

    def _get_instance_id(self, id: str, instance: str | None) -> str | None:
        return self.instance_ids.get((id, instance)) or self.instance_ids.get((id, None))

    def _add(self, parent: Element, tag: str, **attributes: str | None) -> Element:
        element = etree.SubElement(parent, tag)
        for name, value in attributes.items():
            pattern, fallback = schema.ATTRIBUTES.get(name, ("", None))
            if pattern and value is not None and not re.fullmatch(pattern, value):
                self.defects.add("left out attributes that the schema refuses", f"{name}={value!r}")
                value = fallback
            if value is not None:
                element.set(name, _INVALID_XML.sub(" ", value))
        return element


def _iter_instances(events: list[Event], links: Iterable[Link]) -> Iterator[tuple[str, Instance]]:
    """Yields (event id, instance). The event's attributes override its first instance's."""
    from_timeml = any(event.instances for event in events)
    linked = {end for link in links for end in (link.source, link.target)}
    for event in events:
        # An unlinked event that was read from TimeML without an instance gets none.
        if event.instances or not from_timeml or event.id in linked:
            first, *others = event.instances or [Instance("ei" + event.id.removeprefix("e"))]
            fields = {name: getattr(event, name) for name in _INSTANCE_ATTRIBUTES}
            yield from ((event.id, instance) for instance in (replace(first, **fields), *others))


def _map_ids(prefix: str, mentions: Iterable[Mention], reserved: str = "") -> dict[str, str]:
    ids = [mention.id for mention in mentions]
    return dict(zip(ids, _assign_valid_ids(prefix, ids, reserved), strict=True))


def _assign_valid_ids(prefix: str, ids: Iterable[str | None], reserved: str = "") -> list[str]:
    """Replaces each of `ids` that is missing, duplicated or invalid under the schema."""
    original = [id or "" for id in ids]
    unused, seen, valid = iter_unused_ids(prefix, set(original)), {reserved}, []
    for id in original:
        is_valid = id not in seen and re.fullmatch(f"{prefix}[0-9]+", id)
        valid.append(id if is_valid else next(unused))
        seen.add(id)
    return valid
