"""Parses HTML, and works out which of its elements a reader sees."""

import re
from typing import Any

import lxml.html
from lxml import etree

from timeloom.formats.checks import FormatError

_UNRENDERED_TAGS = frozenset(("script", "style", "title", "template", "del", "s", "strike"))
_HIDDEN = re.compile(
    r"(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden|mso-hide\s*:\s*all"
    r"|text-decoration(?:-line)?\s*:[\w\s]{0,30}line-through)",
    re.I,
)
_SHOWN = re.compile(r"display\s*:\s*(?!none)\w|visibility\s*:\s*visible", re.I)
_SUPERSCRIPT = re.compile(r"vertical-align\s*:\s*super|mso-special-character\s*:\s*footnote", re.I)
_CSS_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.S)
_SIMPLE_SELECTOR = re.compile(r"\s*\w*[.#][\w-]+\s*")


def parse_html(markup: str) -> Any:
    """Returns the root element of `markup`, however malformed it is."""
    # By default the parser stops silently at 256 open tags, which old mails reach.
    parser = lxml.html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # The parser discards what follows these end tags, and browsers show it.
    markup = re.sub(r"(?i)</(?:html|body)\s*>", "", markup)
    try:
        root = lxml.html.document_fromstring(markup.encode(errors="replace"), parser)
    except etree.LxmlError:
        raise FormatError("has no text") from None
    if any("depth" in error.message for error in parser.error_log.filter_from_fatals()):
        raise FormatError("has tags nested too deep to read; save it as text")
    return root


class Styles:
    """Inline styles, and the page's unconditional rules for one class or id."""

    def __init__(self, root: Any) -> None:
        self._hidden: set[str] = set()
        self._superscript: set[str] = set()
        shown: set[str] = set()
        for sheet in root.iter("style"):
            depth, selectors = int(sheet.get("media", "all") not in ("all", "screen")), ""
            tokens = re.split(r"([{}])", _CSS_COMMENT.sub("", sheet.text or ""))
            for text, brace in zip(tokens[::2], tokens[1::2], strict=False):
                if brace == "{":
                    depth, selectors = depth + 1, text.rpartition(";")[2]
                    continue
                names = {s.strip() for s in selectors.split(",") if _SIMPLE_SELECTOR.fullmatch(s)}
                if _SHOWN.search(text):
                    # A tab or a responsive layout is hidden by one rule and shown by another.
                    shown.update(re.findall(r"[.#][\w-]+", selectors))
                elif depth == 1 and _HIDDEN.search(text):
                    self._hidden |= names
                if _SUPERSCRIPT.search(text):
                    self._superscript |= names
                depth, selectors = depth - 1, ""
        self._hidden = {name for name in self._hidden if re.sub(r"^\w+", "", name) not in shown}

    def is_hidden(self, element: Any) -> bool:
        """Whether `element` is not rendered, or is struck out."""
        if element.tag in _UNRENDERED_TAGS:
            return True
        # Scripts reveal a page that hides its body while it loads.
        if not element.attrib or element.tag in ("html", "body"):
            return False
        style = element.get("style", "")
        if element.get("hidden") not in (None, "until-found") or _HIDDEN.search(style):
            return True
        return _matches_selector(element, self._hidden) and not _SHOWN.search(style)

    def is_superscript(self, element: Any) -> bool:
        """Whether `element` is raised, or is a reference to a footnote."""
        return element.tag == "sup" or (
            bool(element.attrib)
            and (
                element.get("role") in ("doc-noteref", "doc-backlink")
                or bool(_SUPERSCRIPT.search(element.get("style", "")))
                or _matches_selector(element, self._superscript)
            )
        )


def _matches_selector(element: Any, selectors: set[str]) -> bool:
    if not selectors:
        return False
    names = [f"#{element.get('id')}", *(f".{name}" for name in element.get("class", "").split())]
    return any(name in selectors or element.tag + name in selectors for name in names)
