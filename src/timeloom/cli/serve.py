"""`timeloom serve` and `timeloom mcp`."""

import signal
import socket
from typing import Annotated

import typer

from timeloom.cli.annotator import Annotator, add_annotator_options
from timeloom.cli.messages import say
from timeloom.errors import UsageError, require_extra

_with_pipeline_options = add_annotator_options("lang", "locale", "model", "terms")


@_with_pipeline_options
def serve(
    annotator: Annotator,
    host: Annotated[
        str, typer.Option(help="The address to listen on. The server has no passwords.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    max_bytes: Annotated[int, typer.Option(min=1, help="The largest request.")] = 2_000_000,
) -> None:
    """Serve annotation, timelines and answers over HTTP."""
    require_extra("serve", "fastapi", "uvicorn")
    import uvicorn

    from timeloom.integrations.http import make_app

    app = make_app(annotator.pipeline, max_bytes)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise UsageError(f"can't listen on {host}, port {port}: {error.strerror}") from None
    # asyncio sets this only on sockets of its own. Without it, each answer waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address = f"[{host}]" if ":" in host else host
    say(f"listening on http://{address}:{listener.getsockname()[1]}, described at /openapi.json")
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


@_with_pipeline_options
def mcp(annotator: Annotator) -> None:
    """Serve an assistant by the Model Context Protocol, on standard input and output."""
    require_extra("mcp", "mcp")
    from timeloom.integrations.mcp import make_server

    # It has no file to tidy up, and an exception would wait for the thread that reads the input.
    for number in signal.valid_signals():
        if callable(signal.getsignal(number)):
            signal.signal(number, signal.SIG_DFL)
    make_server(annotator.pipeline).run()
