"""The HTTP and MCP servers, each as a process of its own."""

import asyncio
import json
import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path

import pytest

pytestmark = pytest.mark.extras
MEMO = {"text": "She resigned on Monday.", "date": "2024-03-06"}


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, "-m", "timeloom", "serve", "--port", "0", "--max-bytes", "100000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        finally:
            server.terminate()
        assert "Traceback" not in server.stderr.read()


def post(port, path, body, kind="application/json"):
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    content = json.dumps(body) if isinstance(body, dict) else body
    connection.request("POST", path, content, {"Content-Type": kind})
    with connection.getresponse() as response:
        return response.status, response.read()


def test_twenty_clients_at_once_each_get_their_own_answers(port):
    def client(number):
        year = 1990 + number
        texts = {"documents": [{"text": f"She resigned in {year}."}]}
        calls = {
            "/annotate": texts["documents"][0],
            "/timeline": texts,
            "/ask": texts | {"question": "When did she resign?"},
            "/normalize": {"phrase": "last year", "date": f"{year + 1}-01-01"},
        }
        statuses, bodies = zip(*(post(port, *call) for call in calls.items()), strict=True)
        document, timeline, answer, times = map(json.loads, bodies)
        values = document["events"][0]["when"], timeline["entries"][0]["when"], answer["value"]
        return {*statuses}, {*values, times[0]["value"]}

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(client, range(20))) == [({200}, {str(1990 + n)}) for n in range(20)]


@pytest.mark.parametrize(
    "clock", ["T14:30:00.000Z", " 14:30", "T14:30:00.123456+0100", "T14:30+01"]
)
def test_a_date_is_accepted_as_the_command_accepts_it(port, clock):
    status, body = post(port, "/annotate", MEMO | {"date": f"2024-03-06{clock}"})
    assert (status, json.loads(body)["date"]) == (200, "2024-03-06T14:30")


def test_view_selects_the_entries(port):
    documents = [{"text": "She resigned on 4 March 2021. Courts must weigh evidence."}]

    def get_events(**fields):
        _, body = post(port, "/timeline", {"documents": documents, **fields})
        return {entry["event"] for entry in json.loads(body)["entries"]}

    assert get_events(view="key") == {"resigned"} < get_events()
    assert post(port, "/timeline", {"documents": documents, "view": "main"})[0] == 422


def test_a_wrong_request_is_refused_in_one_line(port):
    def refusal(*request):
        status, body = post(port, "/annotate", *request)
        assert status == 422
        return json.loads(body)["detail"]

    assert refusal(MEMO | {"date": "2023-02-29"}) == "body.date: expected a date such as 2024-03-06"
    assert refusal(MEMO | {"lang": "de"}) == "body.lang: expected one of en, sv"
    assert "Content-Type: application/json" in refusal(MEMO, "application/x-www-form-urlencoded")
    assert refusal('{"text": }') == "body: is not valid JSON, at character 9"
    assert post(port, "/annotate", {"text": "\ud800"})[0] in (400, 422)


@pytest.mark.parametrize(
    ("header", "start"),
    [
        (("Content-Length", 10**12), b""),
        (("Transfer-Encoding", "chunked"), (b"ea60\r\n" + b" " * 60_000 + b"\r\n") * 2),
    ],
    ids=["declared", "chunked"],
)
def test_a_body_over_the_limit_is_refused_before_it_ends(port, header, start):
    connection = HTTPConnection("127.0.0.1", port, timeout=120)
    connection.putrequest("POST", "/annotate")
    connection.putheader(*header)
    connection.endheaders(start)
    with connection.getresponse() as response:
        assert response.status == 413
        assert "limit of 100,000 bytes" in json.load(response)["detail"]


def test_the_limit_is_exact_and_a_client_that_sends_it_all_hears_the_refusal(port):
    body = json.dumps(MEMO).encode()
    sizes = 100_000, 100_001, 20_000_000
    assert [post(port, "/annotate", body.ljust(size))[0] for size in sizes] == [200, 413, 413]


def test_a_batch_gives_what_a_request_for_each_text_does(port):
    texts = [MEMO, {"text": "Hon avgick 1999.", "lang": "sv", "id": "b"}]
    for only in ({}, {"only": "times"}):
        batch = json.loads(post(port, "/annotate/batch", {"documents": texts} | only)[1])
        assert batch == [json.loads(post(port, "/annotate", text | only)[1]) for text in texts]
        assert [(len(d["times"]), bool(d["events"])) for d in batch] == [(1, not only)] * 2


def test_an_answer_does_not_wait_for_an_acknowledgement(monkeypatch):
    import uvicorn
    from typer.testing import CliRunner

    from timeloom.cli.app import app

    options = []

    def run(_, sockets):
        (listener,) = sockets
        with (
            listener,
            socket.create_connection(listener.getsockname()),
            listener.accept()[0] as own,
        ):
            options.append(own.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))

    monkeypatch.setattr(uvicorn.Server, "run", run)
    assert CliRunner().invoke(app, ["serve", "--port", "0"]).exit_code == 0
    assert options and all(options)


def test_questions_about_the_same_texts_annotate_them_once(loom, monkeypatch):
    from timeloom.integrations.service import Service, Text

    service, read = Service(loom), []
    annotate = service.annotate
    monkeypatch.setattr(service, "annotate", lambda text: read.append(text.date) or annotate(text))
    dates = "2024-03-06", "2024-03-06", "2024-03-13"
    answers = [service.ask("When did she resign?", [Text(**MEMO | {"date": d})]) for d in dates]
    assert [answer.value for answer in answers] == ["2024-03-04", "2024-03-04", "2024-03-11"]
    assert read == ["2024-03-06", "2024-03-13"]


def test_a_path_is_only_text(port):
    assert json.loads(post(port, "/annotate", {"text": __file__})[1])["text"] == __file__


def test_the_server_keeps_to_its_description(port, tmp_path):
    command = [Path(sys.executable).with_name("schemathesis"), "run", "--checks", "all"]
    command += ["--max-examples", "15", "--seed", "1", "--suppress-health-check", "all"]
    url = f"http://127.0.0.1:{port}/openapi.json"
    result = subprocess.run([*command, url], capture_output=True, text=True, cwd=tmp_path)
    assert result.returncode == 0, result.stdout


def test_a_real_mcp_client_calls_each_tool():
    from mcp import Client, StdioServerParameters

    calls = {
        "annotate": MEMO,
        "timeline": {"documents": [MEMO]},
        "ask": {"documents": [MEMO], "question": "When did she resign?"},
        "normalize": {"phrase": "last Monday", "date": "2024-03-06"},
    }

    async def session():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "timeloom", "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:
            assert {tool.name for tool in (await client.list_tools()).tools} == calls.keys()
            assert (await client.call_tool("annotate", MEMO | {"date": "soon"})).is_error
            times = await client.call_tool("annotate", MEMO | {"only": "times"})
            assert times.structured_content["times"] and not times.structured_content["events"]
            swedish = {"text": "Hon slutade i måndags.", "lang": "sv", "id": "brev"}
            letter = (await client.call_tool("annotate", MEMO | swedish)).structured_content
            assert (letter["id"], letter["lang"]) == ("brev", "sv")
            assert letter["times"][0]["value"] == "2024-03-04"
            return [(await client.call_tool(*call)).structured_content for call in calls.items()]

    document, timeline, answer, phrase = asyncio.run(session())
    assert document["events"][0]["when"] == timeline["entries"][0]["when"] == "2024-03-04"
    assert answer["value"] == phrase["times"][0]["value"] == "2024-03-04"
