"""The HTTP server, with its OpenAPI description at /openapi.json."""

from typing import Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from timeloom import __version__
from timeloom.document import Document, Time
from timeloom.errors import TimeloomError
from timeloom.integrations.service import Date, EntryView, Part, Phrase, Question, Service, Text
from timeloom.lang import list_languages
from timeloom.pipeline import Pipeline
from timeloom.questions.answer import Answer

_PATTERNS = {"date": "a date such as 2024-03-06", "lang": f"one of {', '.join(list_languages())}"}


class Annotation(Text, frozen=True):
    only: Part = None


class Texts(BaseModel):
    documents: list[Text]


class Batch(Texts):
    only: Part = None


class TimelineRequest(Texts):
    view: EntryView = "all"


class Inquiry(Texts):
    question: Question


class Expression(BaseModel):
    phrase: Phrase
    date: Date = None


class Failure(BaseModel):
    detail: str


def make_app(pipeline: Pipeline, max_bytes: int) -> FastAPI:
    """The application, for any ASGI server."""
    service = Service(pipeline)
    failures: dict[int | str, dict[str, Any]] = {
        400: {"model": Failure, "description": "The body is not text, or is nested too deep."},
        413: {"model": Failure, "description": f"The request is larger than {max_bytes:,} bytes."},
        422: {"model": Failure, "description": "The body is not JSON, or a field is wrong."},
    }
    # The interactive pages would load their scripts from another site.
    app = FastAPI(
        title="Timeloom", version=__version__, docs_url=None, redoc_url=None, responses=failures
    )
    app.add_middleware(_limit_body_size, max_bytes=max_bytes)
    for kind in (TimeloomError, RequestValidationError):
        app.add_exception_handler(kind, _handle_error)
    (document, times, answer), components = msgspec.json.schema_components(
        [Document, list[Time], Answer], ref_template="#/components/schemas/{name}"
    )

    @app.post("/annotate", responses=_describe_response(document))
    def annotate(text: Annotation) -> Response:
        """The events, times and links of one text."""
        return _make_response(service.annotate(text, text.only))

    @app.post("/annotate/batch", responses=_describe_response({"type": "array", "items": document}))
    def annotate_batch(batch: Batch) -> Response:
        """The same for many texts, in order. For short ones it is quicker than a request each."""
        return _make_response([service.annotate(text, batch.only) for text in batch.documents])

    @app.post(
        "/timeline", responses=_describe_response({"type": "object", "required": ["entries"]})
    )
    def timeline(request: TimelineRequest) -> Response:
        """One chronology of the texts, as `timeloom timeline --json` prints it."""
        return _make_response(service.build_timeline(request.documents, request.view))

    @app.post("/ask", responses=_describe_response(answer))
    def ask(inquiry: Inquiry) -> Response:
        """The answer to a question about when things happened, with its evidence."""
        return _make_response(service.ask(inquiry.question, inquiry.documents))

    @app.post("/normalize", responses=_describe_response(times))
    def normalize(expression: Expression) -> Response:
        """The value of each time in a phrase."""
        return _make_response(service.normalize(expression.phrase, expression.date))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """Answers at once, however busy the model is."""
        return {"version": __version__, "lang": pipeline.lang}

    app.openapi()["components"]["schemas"] |= components
    return app


def _limit_body_size(app: ASGIApp, max_bytes: int) -> ASGIApp:
    """Stops reading a body at the limit. Starlette's own middleware can't say what the limit is."""

    async def run_app(scope: Scope, receive: Receive, send: Send) -> None:
        # A chunked body declares no length.
        declared, size = int(dict(scope.get("headers", ())).get(b"content-length", 0)), 0

        async def receive_within_limit() -> Message:
            nonlocal size
            if declared <= max_bytes:
                size += len((message := await receive()).get("body", b""))
                if size <= max_bytes:
                    return message
            raise HTTPException(
                413,
                f"the request is larger than the limit of {max_bytes:,} bytes: "
                "send less at a time, or start the server with a higher --max-bytes",
            )

        await app(scope, receive_within_limit, send)

    return run_app


def _describe_response(schema: dict[str, Any]) -> dict[int | str, dict[str, Any]]:
    return {200: {"content": {"application/json": {"schema": schema}}}}


def _make_response(content: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


def _handle_error(request: Request, error: Exception) -> Response:
    """One line, without the client's text, which the default answer would repeat in full."""
    cause = str(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        location, expected = first["loc"], first["msg"]
        if first["type"] == "json_invalid":
            *location, offset = location
            expected = f"is not valid JSON, at character {offset}"
        elif first["type"] == "string_pattern_mismatch":
            expected = f"expected {_PATTERNS[location[-1]]}"
        elif isinstance(error.body, bytes):
            expected = "expected JSON, with the header Content-Type: application/json"
        cause = f"{'.'.join(map(str, location))}: {expected}"
    return _make_response({"detail": cause}, 422)
