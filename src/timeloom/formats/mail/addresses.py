"""Senders and recipients, as headers and quotation headings write them."""

import re

ADDRESS = re.compile(r"(?<![\w.+'-])\w[\w.+'-]{0,63}@[\w-]+(?:\.[\w-]+)+")
MAILTO_LINK = re.compile(r" ?<mailto:[^<>]*>(?=\s*[>\]])")
# Lotus Notes writes "Ann Lee/HOU/ACME@ACME".
_NOTES_DOMAIN = re.compile(r"(?<=\w)(?:/[\w &-]{1,40}){0,6}@[\w &-]+$")
_LIST_ITEM = re.compile(r'(?:"[^"]{0,200}"|<[^<>]{0,200}>|[^,;])+')
_PUNCTUATION = " \t\"'«»“”„<>[],;*"


def parse_mailbox(text: str) -> str | None:
    """Returns "Name <address>", or the part of it that `text` has."""
    text = MAILTO_LINK.sub("", text).replace("mailto:", "")
    # The name can be an address too.
    if not (matches := list(ADDRESS.finditer(text))):
        name = text.partition("<")[0] or text
        return _NOTES_DOMAIN.sub("", name.strip(_PUNCTUATION)) or None
    address = matches[-1][0].rstrip("'")
    name = (text[: matches[-1].start()] or text[matches[-1].end() :]).rstrip(" <[(")
    name = name[1:-1] if name.startswith(" (") and name.endswith(")") else name
    name = name.strip(_PUNCTUATION).replace('\\"', '"')
    return f"{name} <{address}>" if name and not ADDRESS.match(name) else address


def parse_mailboxes(text: str) -> tuple[str, ...]:
    """Returns the distinct mailboxes of a list. A name may hold a comma, as in "Lee, Ann"."""
    items = text.split(";") if ";" in text.rstrip("; ") else _split_at_commas(text)
    return tuple(dict.fromkeys(filter(None, map(parse_mailbox, items))))


def _split_at_commas(text: str) -> list[str]:
    items: list[str] = []
    for item in _LIST_ITEM.findall(text):
        is_surname = items and len(items[-1].split()) == 1 and "@" not in items[-1]
        if is_surname and not ADDRESS.match(item.strip(" <")):
            items[-1] += f",{item}"
        else:
            items.append(item)
    # An RFC 5322 group, such as "undisclosed-recipients:;", is no mailbox.
    return [item for item in items if not item.rstrip().endswith(":")]
