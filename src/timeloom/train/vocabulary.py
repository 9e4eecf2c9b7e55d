"""Cuts a multilingual model's quarter of a million word pieces down to what one language needs.

A unigram tokenizer spells a word as before if its pieces are kept, and with smaller ones if not.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from tokenizers import Tokenizer
from tokenizers.models import Unigram
from tokenizers.pre_tokenizers import Metaspace

from timeloom.errors import UsageError

_SPACE = "▁"
# Every Latin letter, mark and common sign, so that any word can be spelt; and short numbers.
_ALWAYS = re.compile(rf"{_SPACE}?(?:[!-\u036f\u1e00-\u1eff\u2010-\u20bf]?|[0-9]{{1,4}})|<\S+>")
# A piece that is a whole word counts as if this many more words had it.
_WHOLE_WORD = 100
_NAME = re.compile(rf"{_SPACE}[A-Z][a-z]+")


def is_prunable(tokenizer: Tokenizer) -> bool:
    return isinstance(tokenizer.model, Unigram)


def keep_spacing(tokenizer: Tokenizer) -> None:
    """Words are encoded one at a time, and this kind would put a space before each comma."""
    if is_prunable(tokenizer):
        tokenizer.pre_tokenizer = Metaspace(_SPACE, prepend_scheme="never")


def needed(tokenizer: Tokenizer, lang: str, texts: Iterable[str], size: int) -> list[str]:
    """The pieces of the texts, and then the likeliest of those that spell the language's words."""
    if not is_prunable(tokenizer):
        raise UsageError("vocabulary needs a base model with a unigram tokenizer, such as XLM-R's")
    scores = json.loads(tokenizer.to_str())["model"]["vocab"]
    kept = {piece for piece, _ in scores if _ALWAYS.fullmatch(piece)}
    kept.update(_count(tokenizer, [f" {text}" for text in texts]))
    words = list(DefaultDictionaryFactory().get_dictionary(lang))
    lines = [" " + " ".join(words[start : start + 1000]) for start in range(0, len(words), 1000)]
    uses = _count(tokenizer, lines)
    uses.update({f"{_SPACE}{word}": _WHOLE_WORD for word in words if f"{_SPACE}{word}" in uses})
    # A word may also open a sentence, and names are in no dictionary.
    merit = {
        piece: score + math.log(count)
        for piece, score in scores
        if (count := uses[piece] or uses[piece.lower()] / 8 or bool(_NAME.fullmatch(piece)) / 8)
    }
    ranked = sorted(merit.keys() - kept, key=lambda piece: (-merit[piece], piece))
    return [*kept, *ranked[: max(size - len(kept), 0)]]


def pruned(
    tokenizer: Tokenizer, table: torch.nn.Embedding, pieces: Sequence[str]
) -> tuple[Tokenizer, torch.nn.Embedding]:
    """The tokenizer and its embeddings with only these pieces. The special ones keep their ids."""
    content = json.loads(tokenizer.to_str())
    ids = tokenizer.get_vocab()
    rows = sorted(ids[piece] for piece in pieces)
    content["model"]["vocab"] = [content["model"]["vocab"][row] for row in rows]
    content["added_tokens"] = [
        each | {"id": rows.index(each["id"])} for each in content["added_tokens"]
    ]
    smaller = torch.nn.Embedding(len(rows), table.embedding_dim, _weight=table.weight.data[rows])
    return Tokenizer.from_str(json.dumps(content)), smaller


def _count(tokenizer: Tokenizer, texts: list[str]) -> Counter[str]:
    tokenizer.no_truncation()
    found = (tokenizer.encode(text, add_special_tokens=False).ids for text in texts)
    counts = Counter(id for ids in found for id in ids)
    return Counter({str(tokenizer.id_to_token(id)): count for id, count in counts.items()})
