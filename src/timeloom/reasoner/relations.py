"""TimeML's relations as four comparisons between the endpoints of two intervals."""

from itertools import combinations, product

# Each is -1, 0 or 1, for x against y: start-start, start-end, end-start, end-end.
Comparisons = tuple[int, int, int, int]

COMPARISONS: dict[str, Comparisons] = {
    "BEFORE": (-1, -1, -1, -1),
    "AFTER": (1, 1, 1, 1),
    "IBEFORE": (-1, -1, 0, -1),
    "IAFTER": (1, 0, 1, 1),
    "INCLUDES": (-1, -1, 1, 1),
    "IS_INCLUDED": (1, -1, 1, -1),
    "BEGINS": (0, -1, 1, -1),
    "BEGUN_BY": (0, -1, 1, 1),
    "ENDS": (1, -1, 1, 0),
    "ENDED_BY": (-1, -1, 1, 0),
    "SIMULTANEOUS": (0, -1, 1, 0),
    # TimeML lacks these two of Allen's thirteen relations, but inference needs them.
    "OVERLAPS": (-1, -1, 1, -1),
    "OVERLAPPED_BY": (1, -1, 1, 1),
}
RELATIONS = tuple(COMPARISONS)
TIMEML_RELATIONS = RELATIONS[:11]
SYNONYMS = dict.fromkeys(("IDENTITY", "DURING", "DURING_INV"), "SIMULTANEOUS")
# The anchor head speaks only of an event's start, which TimeML's relations can't express.
ANCHOR_RELATIONS = ("STARTS_IN", "STARTS_IN_OR_AFTER", "STARTS_IN_OR_BEFORE", "SAME_DAY")
ANCHOR_ORIGIN, CORRECTION_ORIGIN, HEADER_ORIGIN = "anchor", "correction", "header"

_NAMES = {comparisons: name for name, comparisons in COMPARISONS.items()}
INVERSE = {name: _NAMES[-ss, -es, -se, -ee] for name, (ss, se, es, ee) in COMPARISONS.items()}


def get_canonical_relation(relation: str) -> str:
    return SYNONYMS.get(relation, relation)


def compute_relation(x: tuple[float, float], y: tuple[float, float]) -> str:
    """The relation between two concrete (start, end) intervals."""
    ss, se, es, ee = ((a > b) - (a < b) for a in x for b in y)
    return _NAMES[ss, se, es, ee]


def build_composition_table() -> dict[tuple[str, str], frozenset[str]]:
    """Maps the relations x-y and y-z to the possible relations x-z."""
    table: dict[tuple[str, str], set[str]] = {}
    # Three intervals have six endpoints, so six positions cover every arrangement.
    for x, y, z in product(combinations(range(6), 2), repeat=3):
        pair = compute_relation(x, y), compute_relation(y, z)
        table.setdefault(pair, set()).add(compute_relation(x, z))
    return {pair: frozenset(results) for pair, results in table.items()}
