"""SLINKs, ALINKs and MLINKs, and each event's status, which depends on them."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from timeloom.document import Event, Link, LinkKind
from timeloom.events.clauses import Clauses
from timeloom.events.cues import Cues
from timeloom.events.factuality import Factuality
from timeloom.events.status import choose_status, has_explicit_cue
from timeloom.links.analysis import Analysis
from timeloom.model.labels import ALINKS, GOVERNING


def find_subordinations(analysis: Analysis) -> list[Link]:
    """Returns the SLINKs and ALINKs, which join events of one sentence."""
    scored, ids, threshold = analysis.scored, analysis.ids, analysis.thresholds.subordination
    rows = scored.between_events
    rows = rows[np.diff(scored.mentions.sentences[scored.pairs[rows]])[:, 0] == 0]
    # A pair gets one link at most, in its likelier direction.
    directions = np.stack([scored.get_probabilities(h, rows) for h in ("governs", "governed")], 1)
    is_reversed = directions[:, :, 0].argmin(axis=1)
    probabilities = directions[np.arange(len(rows)), is_reversed]
    links = []
    for index in np.flatnonzero(1 - probabilities[:, 0] >= threshold).tolist():
        label = int(probabilities[index, 1:].argmax()) + 1
        source, target = scored.pairs[rows[index]][:: -1 if is_reversed[index] else 1]
        relation, confidence = GOVERNING[label], round(float(probabilities[index, label]), 3)
        kind: LinkKind = "ALINK" if relation in ALINKS else "SLINK"
        links.append(Link(kind, ids[source], ids[target], relation, confidence, "model"))
    return links


def iter_modifiers(analysis: Analysis) -> Iterator[tuple[int, Event, str]]:
    """Yields each word such as "further" or "again", its event, and the relation of its MLINK."""
    tree, relations = analysis.tree, analysis.lexicon.modifiers
    for word, event in analysis.event_at.items():
        for child in tree.get_children(word, "amod", "advmod", "det"):
            if relation := relations.get(tree.forms[child]):
                yield child, event, relation


def describe_events(
    analysis: Analysis, subordinations: list[Link], are_given: bool
) -> tuple[Event, ...]:
    """Adds each event's status, source and clause. Given events keep their TimeML attributes."""
    tree, lexicon, scores = analysis.tree, analysis.lexicon, analysis.encoding.chronology
    mentions = list(zip(analysis.encoding.event_words, analysis.document.events, strict=True))
    words = {event.id: word for word, event in mentions}
    relations = {(words[link.source], words[link.target]): link.relation for link in subordinations}
    cues = Cues(tree, lexicon, {word: event.tense for word, event in mentions})
    factuality, clauses = Factuality(cues, relations), Clauses(cues)
    sentences = tree.words.sentence_indices
    negators = lexicon["negator"] | lexicon["negative_pronoun"]
    negative_sentences = {sentences[i] for i, form in enumerate(tree.forms) if form in negators}
    events = []
    for word, event in mentions:
        status, source = factuality.get_attribution(word)
        event = replace(event, status=status, attributed_to=source, clause=clauses.get_spans(word))
        if scores:
            is_explicit = has_explicit_cue(cues, word, event)
            status = choose_status(scores, event, is_explicit, analysis.thresholds)
            # The head's negation needs a negator: "opposed the merger" denies nothing.
            if status != "negated" or sentences[word] in negative_sentences:
                event = replace(event, status=status)
        if not are_given:
            polarity = "NEG" if cues.is_negated(word) else "POS"
            event = replace(event, polarity=polarity, modality=cues.get_modal(word))
        events.append(event)
    return tuple(events)
