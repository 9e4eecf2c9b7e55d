"""Paths between two words, in the phrases and the predicates that a dependency tree implies."""

from typing import NamedTuple

from timeloom.events.tree import NOUNS, ROOT, SUBJECTS, Tree

CLAUSES = ("S", "SBAR")
_PHRASES = dict.fromkeys((*NOUNS, "PRON", "NUM", "SYM", "DET"), "NP")
_PHRASES |= {"VERB": "VP", "AUX": "VP", "ADJ": "ADJP", "ADV": "ADVP", "ADP": "PP"}
_CLAUSAL_ROLES = ("root", "ccomp", "xcomp", "advcl", "acl", "acl:relcl", "csubj", "parataxis")
_PREDICATES = {"case": "prep", "mark": "conj", "cc": "coord"}


class Route(NamedTuple):
    """The words from one end up to `top`, and those from below `top` down to the other end."""

    up: list[int]
    top: int
    down: list[int]


def route(tree: Tree, source: int, target: int) -> Route | None:
    """None if the words are in different trees."""
    rising, falling = ancestry(tree, source), ancestry(tree, target)
    if rising[-1] != falling[-1]:
        return None
    while rising and falling and rising[-1] == falling[-1]:
        top = rising.pop()
        falling.pop()
    return Route(rising, top, falling[::-1])


def ancestry(tree: Tree, word: int) -> list[int]:
    """A word and those above it."""
    words = [word]
    while (word := tree.heads[word]) != ROOT:
        words.append(word)
    return words


def phrases(tree: Tree, word: int) -> list[str]:
    """The phrases that a word heads, from the inside out: "after she left" is VP, S, SBAR."""
    found = [_PHRASES.get(tree.tags[word], "XP")]
    if tree.get_children(word, "cop"):
        found.append("VP")
    if found[-1] == "VP" and (
        tree.deprels[word] in _CLAUSAL_ROLES or tree.get_children(word, *SUBJECTS)
    ):
        found.append("S")
    if tree.get_children(word, "mark") or tree.deprels[word] == "acl:relcl":
        found.append("SBAR")
    elif tree.get_children(word, "case"):
        found.append("PP")
    return found


def phrase_path(tree: Tree, way: Route) -> tuple[list[str], str, list[str]]:
    """The labels going up from one word's tag, the phrase that holds both, and those going down."""
    words, own = [*way.up, way.top, *way.down], phrases(tree, way.top)
    children = [*way.up[-1:], *way.down[:1]]
    # A subject hangs from the clause, and other dependents from the word's own phrase.
    in_clause = "S" in own and any(tree.deprels[child] in SUBJECTS for child in children)
    inner = own[: own.index("S")] if in_clause else []
    up = [label for word in way.up for label in phrases(tree, word)] or inner
    down = [label for word in way.down for label in phrases(tree, word)[::-1]] or inner[::-1]
    return [tree.tags[words[0]], *up], own[len(inner)], [*down, tree.tags[words[-1]]]


def markers(tree: Tree, word: int) -> list[int]:
    """The prepositions and conjunctions that tie a word to its head."""
    return tree.get_children(word, *_PREDICATES)


def predicate_path(tree: Tree, way: Route) -> tuple[list[int], list[str]]:
    """The words and the edges between them. As in Enju, a preposition is a predicate of both."""
    words, edges = [], []
    for word in way.up:
        between, steps = _descent(tree, word)
        words += [word, *between]
        edges += [step[1:] if step[0] == "<" else f"<{step}" for step in reversed(steps)]
    words.append(way.top)
    for word in way.down:
        between, steps = _descent(tree, word)
        words += [*between, word]
        edges += steps
    return words, edges


def _descent(tree: Tree, word: int) -> tuple[list[int], list[str]]:
    """From a word's head down to it. "<" marks a step from an argument to its predicate."""
    if not (found := markers(tree, word)):
        return [], [tree.deprels[word]]
    kind = _PREDICATES[tree.deprels[found[-1]]]
    return found[-1:], [f"<{kind}:arg1", f"{kind}:arg2"]
