"""Reads TimeML. Each defect in a file is repaired or skipped, and reported in a note."""

from collections import defaultdict
from collections.abc import Iterator
from typing import cast, get_args

from timeloom.document import (
    DOCUMENT_DATE,
    Document,
    Event,
    Instance,
    Link,
    LinkKind,
    Signal,
    Time,
    TimeType,
)
from timeloom.formats.checks import (
    DefectLog,
    FormatError,
    check_length,
    check_span_total,
    remove_dangling_references,
)
from timeloom.formats.source import Source
from timeloom.formats.timeml.markup import (
    Element,
    ElementSpan,
    flatten_element,
    iter_unused_ids,
    parse_xml,
)
from timeloom.formats.timeml.schema import DATE_FUNCTIONS
from timeloom.formats.times import fill_bounds, get_unknown_value, parse_document_date

_ID_NAMES = {"EVENT": "eid", "TIMEX3": "tid", "SIGNAL": "sid"}
_SOURCE_ATTRIBUTES = ("eventInstanceID", "timeID", "eventID")
_TARGET_ATTRIBUTES = (
    "relatedToEventInstance", "subordinatedEventInstance", "relatedToTime", "relatedToEvent",
)  # fmt: skip


def read(source: Source) -> Iterator[Document]:
    yield _Reader(parse_xml(source)).build_document(source.id)


class _Reader:
    def __init__(self, root: Element) -> None:
        if root.tag not in ("TimeML", "TempEval"):
            raise FormatError(f"is not TimeML: its root is <{root.tag}>, not <TimeML>")
        bodies = root.findall(".//TEXT") or [root]
        if len(bodies) > 1:
            raise FormatError("has more than one <TEXT>: expected one document a file")
        self.root = root
        self.defects = DefectLog()
        self.text, spans = flatten_element(bodies[0])
        check_length(len(self.text))
        self.spans = [span for span in spans if span.element.tag in _ID_NAMES]
        check_span_total((span.start, span.end) for span in self.spans)
        self.date_element = _find_date_element(root)
        # The document id of each element, and of each id in the file.
        self.ids: dict[Element, str] = {}
        self.id_by_file_id: dict[str, str] = {}
        self._assign_ids()
        self.instances: dict[str, list[Instance]] = defaultdict(list)
        self.event_by_instance: dict[str, str] = {}
        self._collect_instances()

    def build_document(self, default_id: str) -> Document:
        date, date_source = self._parse_date()
        document = Document(
            id=(self.root.findtext("DOCID") or "").strip().removesuffix(".tml") or default_id,
            lang=self.root.get("{http://www.w3.org/XML/1998/namespace}lang"),
            date=date,
            date_source=date_source,
            text=self.text,
            times=tuple(map(self._parse_time, self._iter_spans("TIMEX3"))),
            events=tuple(map(self._parse_event, self._iter_spans("EVENT"))),
            signals=tuple(Signal(*self._get_fields(span)) for span in self._iter_spans("SIGNAL")),
            links=tuple(map(self._parse_link, self.root.iter(*get_args(LinkKind)))),
        )
        return remove_dangling_references(document, self.defects)

    def _assign_ids(self) -> None:
        file_ids = {node: node.get(_ID_NAMES[node.tag], "") for node in self.root.iter(*_ID_NAMES)}
        used = set(file_ids.values())
        new_ids = {tag: iter_unused_ids(name[0], used) for tag, name in _ID_NAMES.items()}
        if self.date_element is not None:
            self.ids[self.date_element] = DOCUMENT_DATE
            self.id_by_file_id[file_ids[self.date_element]] = DOCUMENT_DATE
        for element in (span.element for span in self.spans if span.element not in self.ids):
            id = file_ids[element]
            is_invalid = not id or id in self.id_by_file_id
            # Some taggers number from t0, which here means the document's date.
            new_id = next(new_ids[element.tag]) if is_invalid or id == DOCUMENT_DATE else id
            self.ids[element] = new_id
            self.id_by_file_id.setdefault(id, new_id)
            if is_invalid:
                self.defects.add("gave new ids to tags whose id was missing or taken", new_id)
        for element, id in file_ids.items():
            if element not in self.ids:
                self.defects.add("left out tags outside <TEXT>", id or element.tag)

    def _collect_instances(self) -> None:
        elements = [span.element for span in self._iter_spans("EVENT")]
        events = {self.ids[element] for element in elements}
        # Some tools put the instance's attributes on the event itself.
        inline = (element for element in elements if element.get("eiid"))
        for element in (*inline, *self.root.iter("MAKEINSTANCE")):
            id = element.get("eiid", "")
            event = self.ids.get(element) or self._resolve_id(element, "eventID")
            if event in events and id and id not in self.event_by_instance:
                self.event_by_instance[id] = event
                self.instances[event].append(self._parse_instance(element))
            elif self.event_by_instance.get(id) != event:
                self.defects.add("left out instances without an event or an id of their own", id)

    def _parse_date(self) -> tuple[str | None, str | None]:
        value = None if self.date_element is None else self.date_element.get("value")
        if self.date_element is None or not value or value.startswith("X"):
            return None, None
        try:
            date = parse_document_date(value)
        except FormatError:
            self.defects.add("ignored a document date that is not a day of the calendar", value)
            return None, None
        is_in_text = any(span.element is self.date_element for span in self.spans)
        return date, self.date_element.get("functionInDocument") if is_in_text else "DCT"

    def _iter_spans(self, tag: str) -> Iterator[ElementSpan]:
        return (span for span in self.spans if span.element.tag == tag)

    def _get_fields(self, span: ElementSpan) -> tuple[str, int, int, str]:
        return self.ids[span.element], span.start, span.end, self.text[span.start : span.end]

    def _resolve_id(self, element: Element, attribute: str) -> str | None:
        id = element.get(attribute)
        return self.id_by_file_id.get(id, id) if id else None

    def _parse_time(self, span: ElementSpan) -> Time:
        element = span.element
        type, value = element.get("type", "").upper(), element.get("value", "").strip()
        if type not in get_args(TimeType):
            self.defects.add("times without a valid type", self.ids[element])
            type = "DURATION" if value[:1] == "P" and "_" not in value else "DATE"
        if value.lower() in ("", "null"):
            self.defects.add("times without a value", self.ids[element])
            value = get_unknown_value(type)
        function = element.get("functionInDocument", "NONE")
        time = Time(
            *self._get_fields(span),
            type=cast(TimeType, type),
            value=value,
            anchor=self._resolve_id(element, "anchorTimeID"),
            mod=element.get("mod") or None,
            quant=element.get("quant") or None,
            freq=element.get("freq") or None,
            begin_point=self._resolve_id(element, "beginPoint"),
            end_point=self._resolve_id(element, "endPoint"),
            function=None if function == "NONE" else function,
        )
        return fill_bounds(time)

    def _parse_instance(self, element: Element) -> Instance:
        return Instance(
            id=element.get("eiid", ""),
            tense=element.get("tense") or "NONE",
            aspect=element.get("aspect") or "NONE",
            polarity=element.get("polarity") or "POS",
            pos=element.get("pos") or "UNKNOWN",
            modality=element.get("modality") or None,
            cardinality=element.get("cardinality") or None,
            signal=self._resolve_id(element, "signalID"),
        )

    def _parse_event(self, span: ElementSpan) -> Event:
        instances = tuple(self.instances[self.ids[span.element]])
        first = instances[0] if instances else self._parse_instance(span.element)
        return Event(
            *self._get_fields(span),
            class_=span.element.get("class") or "OCCURRENCE",
            tense=first.tense,
            aspect=first.aspect,
            polarity=first.polarity,
            pos=first.pos,
            modality=first.modality,
            instances=instances,
        )

    def _parse_link(self, element: Element) -> Link:
        source, source_instance = self._resolve_endpoint(element, _SOURCE_ATTRIBUTES)
        target, target_instance = self._resolve_endpoint(element, _TARGET_ATTRIBUTES)
        return Link(
            kind=cast(LinkKind, element.tag),
            source=source,
            target=target,
            relation=element.get("relType", "").upper(),
            origin=element.get("origin"),
            signal=self._resolve_id(element, "signalID"),
            id=element.get("lid"),
            source_instance=source_instance,
            target_instance=target_instance,
        )

    def _resolve_endpoint(self, link: Element, names: tuple[str, ...]) -> tuple[str, str | None]:
        """The event or time at one end of a link, and the event's instance."""
        id = next(filter(None, map(link.get, names)), "")
        if id in self.event_by_instance:
            return self.event_by_instance[id], id
        return id and self.id_by_file_id.get(id, id), None


def _find_date_element(root: Element) -> Element | None:
    paths = (f".//TIMEX3[@functionInDocument='{function}']" for function in DATE_FUNCTIONS)
    for path in (".//DCT//TIMEX3", *paths):
        if (element := root.find(path)) is not None:
            return element
    # NarrativeTime keeps the date's id and drops its other attributes.
    element = root.find(f".//TIMEX3[@tid='{DOCUMENT_DATE}']")
    return element if element is not None and element.get("value") is None else None
