"""The layout of the network's outputs, which training and inference share."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

from timeloom.reasoner.relations import TIMEML_RELATIONS

Labels = tuple[str, ...]


def _split(names: str) -> Labels:
    return tuple(names.split())


NO_YES = ("NO", "YES")
VAGUE = "VAGUE"
LINK_LABELS = (*TIMEML_RELATIONS, VAGUE)
SLINKS = _split("MODAL EVIDENTIAL NEG_EVIDENTIAL FACTIVE COUNTER_FACTIVE CONDITIONAL")
ALINKS = _split("INITIATES CULMINATES TERMINATES CONTINUES REINITIATES")
GOVERNING = ("NONE", *SLINKS, *ALINKS)
DEPENDENCIES = _split(
    "dep root acl acl:relcl advcl advmod amod appos aux aux:pass case cc ccomp compound "
    "compound:prt conj cop csubj det discourse expl fixed flat iobj list mark nmod nmod:poss "
    "nsubj nsubj:pass nummod obj obl obl:agent parataxis punct vocative xcomp"
)

# Corpora differ in their use of VAGUE and in their label priors, so each has its own output layer
# over the shared endpoint comparisons.
DIALECTS = _split("timeml matres dense narrative discourse reference storyline meantime")

# These heads use only the lower layers, so that `--only times` skips the rest of the encoder.
TIME_HEADS: Mapping[str, Labels] = {"time": NO_YES, "direction": _split("PAST PRESENT FUTURE")}
WORD_HEADS: Mapping[str, Labels] = {
    "event": _split("NONE OCCURRENCE REPORTING PERCEPTION ASPECTUAL I_ACTION I_STATE STATE"),
    "tense": _split("NONE PAST PRESENT FUTURE INFINITIVE PRESPART PASTPART"),
    "aspect": _split("NONE PROGRESSIVE PERFECTIVE PERFECTIVE_PROGRESSIVE"),
    "signal": NO_YES,
    "tag": _split("X ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB"),
}
PAIR_HEADS: Mapping[str, Labels] = {
    **dict.fromkeys(DIALECTS, LINK_LABELS),
    "linked": NO_YES,
    "same": NO_YES,
    "governs": GOVERNING,
    "governed": GOVERNING,
}
HEADS = {**TIME_HEADS, **WORD_HEADS, **PAIR_HEADS, "dependency": DEPENDENCIES}


def count_labels(heads: Mapping[str, Labels]) -> int:
    return sum(map(len, heads.values()))


def get_column_slices(heads: Mapping[str, Labels]) -> dict[str, slice]:
    """The columns of each head within the scores of its group."""
    bounds = pairwise(accumulate(map(len, heads.values()), initial=0))
    return {name: slice(*ends) for name, ends in zip(heads, bounds, strict=True)}


COLUMNS = get_column_slices(TIME_HEADS) | get_column_slices(WORD_HEADS)
COLUMNS |= get_column_slices(PAIR_HEADS)

# The chronology heads. A pointer is a softmax over "none" and each channel of each time.
# "day" points at the day of a clock time. "earlier" and "later" are for a time's own anchor.
POINTERS: Mapping[str, Labels] = {
    "within": ("exact", "day"),
    "after": ("exact",),
    "before": ("exact",),
    "until": ("exact",),
    "offset": ("earlier", "later"),
}
# The last channel is a sigmoid: whether an event with several dates has this one.
TARGET_CHANNELS = get_column_slices({**POINTERS, "repeated": ("exact",)})
MENTION_HEADS: Mapping[str, Labels] = {
    "none": tuple(POINTERS),
    "importance": _split("background minor key"),
    "status": _split("actual planned negated hypothetical"),
    "reference": ("yes",),
}
MENTION_COLUMNS = get_column_slices(MENTION_HEADS)
