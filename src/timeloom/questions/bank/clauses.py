"""The parts of a clause, where they can be lifted out of their sentence and still read well."""

from itertools import islice

from timeloom.document import Event, Span
from timeloom.events.tree import AUXILIARIES, NOUNS, SUBJECTS
from timeloom.questions.reading.library import Library
from timeloom.questions.reading.reference import antecedents, is_pronoun
from timeloom.questions.reading.sentence import Sentence

_LONGEST_NAME, _LONGEST_REST = 10, 20
# How far a text is searched for a capitalised word in lower case.
_REACH = 5000
_LONGEST_ACRONYM = 5
_ENDS_PHRASE = (*NOUNS, "NUM", "VERB")
_COMPLETING = ("obj", "iobj", "xcomp", "ccomp", "compound:prt")
_BOUND = (*_COMPLETING, "flat", "compound", "nummod", "fixed")
_INNER_MARKS = frozenset({"-", "$", "%", "&", "'s", "’s", "'", "."})


def auxiliaries_of(sentence: Sentence, word: int, event: Event) -> list[str] | None:
    """The auxiliaries of a verb that tells a fact, a plan or a denial in a clause of its own."""
    tree, language = sentence.tree, sentence.language
    if tree.tags[word] != "VERB" or event.text != tree.forms[word]:
        return None
    own = [tree.forms[each] for each in tree.get_children(word, *AUXILIARIES)]
    if not language["spelled_out"].issuperset(own) or tree.deprels[word] in (
        "acl",
        "amod",
        "xcomp",
    ):
        return None
    is_denied = sentence.has(word, "not", "advmod")
    is_ahead = bool(language["future"].intersection(own))
    if event.status != ("negated" if is_denied else "planned" if is_ahead else "actual"):
        return None
    if own and own[0] in language["do"] and not is_denied:
        return None
    if own:
        is_finite = own[0] in language["auxiliary"] and tree.get_children(word, *SUBJECTS)
        is_passive = tree.get_children(word, "aux:pass") and tree.deprels[word] == "conj"
        return own if is_finite or (is_passive and own[0] in language["be"]) else None
    is_bare = not tree.get_children(word, *SUBJECTS)
    if (
        tree.deprels[word] == "conj"
        and is_bare
        and tree.get_children(tree.heads[word], *AUXILIARIES)
    ):
        return None
    base = sentence.vocabulary.lemma(tree.forms[word])
    is_inflected = base != tree.forms[word] and sentence.vocabulary.lemmas.is_known(base)
    is_past = event.tense == "PAST" and is_inflected and not tree.get_children(word, "nsubj:pass")
    is_state = event.tense == "PRESENT" and event.class_ in ("STATE", "I_STATE") and not is_bare
    return [] if is_past or is_state else None


def subject_of(library: Library, sentence: Sentence, word: int) -> tuple[Sentence, int] | None:
    """A verb's subject, which for "he" or "she" is a name that was the subject just before."""
    tree, above = sentence.tree, sentence.tree.heads[word]
    own = tree.get_children(word, "nsubj", "nsubj:pass")
    if not own and tree.deprels[word] == "conj":
        own = tree.get_children(above, "nsubj")
    if own and sentence.is_a(own[0], "it") and tree.deprels[word] == "ccomp":
        # In "the firm said it sold", it is the firm that sold.
        own = tree.get_children(above, "nsubj")
    elif own and tree.deprels[word] == "acl:relcl":
        own = [above] if sentence.is_a(own[0], "asking") else []
    if len(own) != 1 or own[0] > word:
        return None
    # In "Kim, asked why, replied", Kim does not ask.
    if tree.get_form(word - 1) == "," and tree.forms[own[0] : word].count(",") == 1:
        return None
    if sentence.is_a(own[0], "person_pronouns"):
        near = [sentence, *library.earlier(sentence, 1)]
        for text, noun in islice(antecedents(library, sentence, own[0]), 1):
            is_subject = text in near and text.tree.deprels[noun] in SUBJECTS
            if is_subject and _is_person(text, noun) and is_whole(text, noun):
                return text, noun
    return (sentence, own[0]) if is_whole(sentence, own[0], word) else None


def _is_person(sentence: Sentence, noun: int) -> bool:
    """Whether a name has a title before it, as a firm's or a country's has not."""
    words = range(*sentence.tree.get_phrase_span(noun))
    return sentence.is_name(noun) and any(sentence.is_a(w, "persons", "titles") for w in words[:-1])


def is_whole(sentence: Sentence, noun: int, verb: int | None = None) -> bool:
    """Whether a noun's phrase says by itself what it names."""
    tree = sentence.tree
    start, end = tree.get_phrase_span(noun)
    is_cut = tree.tags[end - 1] not in _ENDS_PHRASE and tree.forms[end - 1] != "."
    is_cut |= "-" in (tree.get_form(start - 1), tree.get_form(end)) or tree.tags[start] in (
        "ADP",
        "CCONJ",
    )
    is_cut |= sentence.is_a(start, "aside")
    # A comma inside it, as in "the Salem, Ore., firm", leaves only a part.
    is_cut |= any(
        tree.get_form(w) not in ("", ",") and tree.tags[w] != "ADP" and tree.deprels[w] != "punct"
        for w in tree.iter_subtree(noun)
        if w < start
    )
    is_cut |= tree.get_form(end) == "," and end - 1 != noun and tree.deprels[end - 1] == "nmod"
    is_cut |= any(own >= end for own in tree.get_children(noun, "conj"))
    is_cut |= not start and tree.words[0].isupper() and len(tree.forms[0]) > _LONGEST_ACRONYM
    clauses = [own for own in tree.get_children(noun, "acl", "acl:relcl") if own != verb]
    if tree.tags[noun] not in NOUNS or is_cut or (clauses and tree.get_form(end) != ","):
        return False
    is_plain = all(
        _is_plain(sentence, w) and not is_pronoun(sentence, w) for w in range(start, end)
    )
    return is_plain and end - start <= _LONGEST_NAME and verb not in range(start, end)


def complement_of(sentence: Sentence, verb: int) -> Span | None:
    """The words after a verb, up to its first time or aside. None if that cuts it short."""
    tree = sentence.tree
    below = set(tree.iter_subtree(verb))
    stops = {
        min(tree.iter_subtree(word)) for word in below - {verb} if _is_aside(sentence, word, verb)
    }
    start = end = _past_time(sentence, verb + 1)
    while end not in stops and end in below and _is_plain(sentence, end):
        end += 1
    while end > start and not _can_end(sentence, end - 1):
        end -= 1
    inside = {verb, *range(start, end)}
    is_split = any(tree.heads[word] not in inside for word in range(start, end)) or any(
        tree.heads[word] in inside and _is_bound(sentence, word, end)
        for word in below.difference(inside)
    )
    is_split |= _goes_on(sentence, end) or any(_is_slip(sentence, w) for w in range(start, end - 1))
    can_stand = tree.get_children(verb, "aux:pass") or sentence.is_a(verb, "intransitive")
    if is_split or len(inside) > _LONGEST_REST or (len(inside) == 1 and not can_stand):
        return None
    is_reporting = sentence.events[verb].class_ == "REPORTING"
    return None if is_reporting and not tree.get_children(verb, "obj", "ccomp") else (start, end)


def has_clause(sentence: Sentence, span: Span) -> bool:
    """Whether "before..." would attach to a verb inside the words, if it followed them."""
    return any(sentence.tree.get_children(word, *SUBJECTS) for word in range(*span))


def quoted(sentence: Sentence, span: Span) -> str:
    """Words as they stand inside a sentence."""
    (start, end), tree = span, sentence.tree
    if start >= end:
        return ""
    text, form = tree.get_text(start, end), tree.forms[start]
    is_in_name = end > start + 1 and tree.words[start + 1].istitle()
    is_common = not is_in_name and (
        f" {form} "
        in sentence.document.text[max(sentence.offset - _REACH, 0) : sentence.offset + _REACH]
        or (
            tree.tags[start] != "PROPN" and not start and sentence.vocabulary.lemmas.is_common(form)
        )
    )
    is_lowered = tree.words[start].istitle() and (is_common or tree.tags[start] in ("DET", "NUM"))
    return text[0].lower() + text[1:] if is_lowered else text


def _past_time(sentence: Sentence, word: int) -> int:
    """The word after the time in "said on Monday that", or the word itself if there is none."""
    for _, (start, end) in sentence.times:
        if start == word or (start == word + 1 and sentence.is_a(word, "on", "inside")):
            return end
    return word


def _goes_on(sentence: Sentence, word: int) -> bool:
    """Whether a word is needed by those before it: "made clear that", "went down"."""
    tree = sentence.tree
    if word + 1 >= len(sentence) or word in sentence.timed or sentence.is_a(word, "aside"):
        return False
    is_particle = tree.tags[word] in ("ADP", "ADV") and tree.tags[word + 1] == "PUNCT"
    is_particle |= tree.tags[word] == "ADV" and tree.tags[word - 1] == "VERB"
    return is_particle or tree.deprels[word] == "mark"


def _is_slip(sentence: Sentence, word: int) -> bool:
    """Whether a word and the next can't follow each other, as in "to closed"."""
    tree, following = sentence.tree, word + 1
    if tree.tags[following] == "VERB" and tree.forms[word] in sentence.language["to"]:
        return sentence.vocabulary.lemma(tree.forms[following]) != tree.forms[following]
    if tree.tags[following] == "VERB" and tree.tags[word] in NOUNS:
        # After a singular noun, a bare verb reads as a slip even where it is none.
        return all(sentence.lemma(each) == tree.forms[each] for each in (word, following))
    is_before_noun = tree.tags[following] == "ADJ" and tree.heads[following] > following
    return tree.tags[word] == "NOUN" and is_before_noun and tree.heads[word] < word


def _is_aside(sentence: Sentence, word: int, verb: int) -> bool:
    tree = sentence.tree
    if word in sentence.timed or tree.deprels[word] in ("parataxis", "appos"):
        return True
    is_clause = tree.deprels[word] == "conj" and tree.tags[word] not in NOUNS
    is_marked = sentence.preposition(word) in sentence.language["aside"]
    is_own = tree.heads[word] == verb
    return (
        is_clause
        or (is_marked and tree.deprels[word] != "xcomp")
        or (is_own and tree.deprels[word] == "advcl")
    )


def _is_bound(sentence: Sentence, word: int, end: int) -> bool:
    """Whether the phrase above a word is not whole without it."""
    tree = sentence.tree
    if tree.deprels[word] in ("acl", "acl:relcl"):
        return tree.get_form(end) != "," and word not in sentence.timed
    is_listed = tree.deprels[word] == "conj" and tree.tags[word] in NOUNS
    return (is_listed or tree.deprels[word] in _BOUND) and word not in sentence.timed


def _can_end(sentence: Sentence, word: int) -> bool:
    tree = sentence.tree
    is_predicate = tree.tags[word] == "ADJ" and tree.deprels[word] in ("xcomp", "ccomp")
    is_end = tree.tags[word] in _ENDS_PHRASE or tree.deprels[word] == "compound:prt"
    is_end &= tree.deprels[word] not in ("acl", "amod")
    return is_end or is_predicate or tree.forms[word] == "%"


def _is_plain(sentence: Sentence, word: int) -> bool:
    """Whether a word can stand in a question that is read by itself."""
    tree = sentence.tree
    if word in sentence.timed or sentence.is_a(word, "speaker_pronouns"):
        return False
    if tree.forms[word] in _INNER_MARKS:
        return tree.forms[word] != "." or word < len(sentence) - 2
    is_pointing = sentence.is_a(word, "pointing") and tree.deprels[word] != "mark"
    is_object = is_pronoun(sentence, word) and tree.deprels[word] in ("obj", "obl", "nmod", "iobj")
    return tree.forms[word][0].isalnum() and not is_pointing and not is_object
