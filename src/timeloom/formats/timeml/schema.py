"""The attributes and values that TempEval-3's TimeML schema allows."""

import re

from timeloom.formats.checks import LINK_RELATIONS, ROUGH_RELATIONS
from timeloom.formats.times import get_unknown_value
from timeloom.reasoner.relations import SYNONYMS, TIMEML_RELATIONS

# The `functionInDocument` values that mark the document date, by priority.
DATE_FUNCTIONS = ("CREATION_TIME", "PUBLICATION_TIME")
RELATIONS = {**LINK_RELATIONS, "TLINK": {*TIMEML_RELATIONS, *SYNONYMS, *ROUGH_RELATIONS}}

# For each attribute: the pattern of its valid values, and the fallback for any other.
ATTRIBUTES: dict[str, tuple[str, str | None]] = {
    "class": ("OCCURRENCE|PERCEPTION|REPORTING|ASPECTUAL|(I_)?STATE|I_ACTION|MODAL", "OCCURRENCE"),
    "tense": ("PAST|PRESENT|FUTURE|INFINITIVE|PRESPART|PASTPART|NONE", "NONE"),
    "aspect": ("PROGRESSIVE|(IM)?PERFECTIVE(_PROGRESSIVE)?|NONE", "NONE"),
    "polarity": ("POS|NEG", "POS"),
    "pos": ("ADJECTIVE|NOUN|VERB|PREP(OSITION)?|OTHER|UNKNOWN", "OTHER"),
    "mod": (
        "(ON_OR_)?(BEFORE|AFTER)|(LESS|MORE)_THAN|EQUAL_OR_(LESS|MORE)|START|MID|END|APPROX",
        None,
    ),
    "freq": ("([0-9]+|X)([CYXWDHS]|SP|SU|FA|WI)", None),
    "functionInDocument": (
        "(CREATION|EXPIRATION|MODIFICATION|PUBLICATION|RELEASE|RECEPTION)_TIME",
        None,
    ),
}

_YEAR, _PART, _AMOUNT = "[0-9X]{1,4}", "[0-9X]{1,2}", r"([0-9]+(\.[0-9]+)?|XX?)"
_DAYPART = "MO|MI|AF|EV|NI|DT"


def _build_amounts(*units: str) -> str:
    return "".join(f"({_AMOUNT}{unit})?" for unit in units)


_VALUE = re.compile(
    rf"""(BC|-)?{_YEAR}(-{_PART}){{0,2}}
    | ({_YEAR}-{_PART}-{_PART})?T([0-9X]{{2}}(:[0-9X]{{2}}){{0,2}}|{_DAYPART})
    | {_YEAR}-W{_PART}(-WE|-[1-7X](T([0-9]{{2}}(:[0-9]{{2}}){{0,2}}|{_DAYPART}))?)?
    | {_YEAR}-(SP|SU|FA|WI|H[12X]|[QT][1-4X])
    | (PAST|PRESENT|FUTURE)_REF
    | P(?=..)( {_build_amounts("ML?", "CE?", "DE", *"YTQMD")}(T{_build_amounts(*"HMS")}(NI)?)?
             | {_AMOUNT}[WLE] | XX )""",
    re.VERBOSE,
)
_LAST_PART = re.compile(r"[-:T.+ ][^-:T.+ ]*$")
_MAX_VALUE_LENGTH = 60


def coarsen_value(value: str, type: str) -> str:
    """The value, or the nearest coarser one that the schema allows: BC0044 for BC0044-SP."""
    # Truncating a date gives a period that contains it. Truncating a duration changes it.
    is_date = not value.startswith("P")
    value = value[:_MAX_VALUE_LENGTH]
    while not _VALUE.fullmatch(value):
        if not is_date or not (part := _LAST_PART.search(value)):
            return get_unknown_value(type if is_date else "DURATION")
        value = value[: part.start()]
    return value
