"""The Model Context Protocol server, for assistants."""

from collections.abc import Callable
from typing import Any

import msgspec
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from timeloom import __version__
from timeloom.errors import TimeloomError
from timeloom.integrations.service import (
    Date,
    EntryView,
    Id,
    Lang,
    Part,
    Phrase,
    Prose,
    Question,
    Service,
    Text,
)
from timeloom.pipeline import Pipeline


def make_server(pipeline: Pipeline) -> MCPServer:
    """The server. `run()` serves it on standard input and output."""
    service, server = Service(pipeline), MCPServer("timeloom", version=__version__)
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    def timeline(documents: list[Text], view: EntryView = "all") -> dict[str, Any]:
        """What happened when in some texts: dated entries in order, each with its sources."""
        return _call_service(lambda: service.build_timeline(documents, view))

    @tool
    def ask(question: Question, documents: list[Text]) -> dict[str, Any]:
        """Answers a question about when, in what order or how long, or says it is unknown."""
        return _call_service(lambda: service.ask(question, documents))

    @tool
    def annotate(
        text: Prose, date: Date = None, only: Part = None, lang: Lang = None, id: Id = ""
    ) -> dict[str, Any]:
        """The events, time expressions and temporal links of a text, with their offsets."""
        return _call_service(
            lambda: service.annotate(Text(text=text, id=id, date=date, lang=lang), only)
        )

    @tool
    def normalize(phrase: Phrase, date: Date = None) -> dict[str, Any]:
        """The calendar value of a phrase such as "last Friday", counted from a date."""
        return _call_service(lambda: {"times": service.normalize(phrase, date)})

    return server


def _call_service(work: Callable[[], object]) -> dict[str, Any]:
    try:
        return msgspec.json.decode(msgspec.json.encode(work()), type=dict[str, Any])
    except TimeloomError as error:
        # The client is shown the message of this kind of error only.
        raise ToolError(str(error)) from None
