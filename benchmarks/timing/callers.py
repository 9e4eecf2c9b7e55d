"""Each feature, as a user of each interface would call it.

A method takes the documents of one call. It returns a summary of the result, which must be the
same through every interface, so that a call which did nothing can't count as quick.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import timeloom
from timeloom import Document
from timeloom.scene import Scene

TIMELOOM = [sys.executable, "-m", "timeloom"]
EXPORTS = ("html", "csv", "md", "docx", "json", "ics")
QUESTIONS = ("What happened first?", "When did the government act?", "What happened in 2005?")
Documents = list[Document]


class Caller:
    """Making one is its start-up, which is not timed."""

    # The modules that it needs.
    needs: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.cleanup = ExitStack()
        self.folder = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory()))

    def saved(self, documents: Documents) -> Path:
        timeloom.write(documents, path := self.folder / "input.jsonl")
        return path

    def exported(self) -> list[int]:
        """The lines of the text files, each of which is then removed."""
        files = [self.folder / f"output.{suffix}" for suffix in EXPORTS]
        lines = [file.read_bytes().count(b"\n") for file in files if file.suffix != ".docx"]
        for file in files:
            file.unlink()
        return lines


class Python(Caller):
    def __init__(self) -> None:
        super().__init__()
        self._loom = timeloom.load()

    def annotate(self, documents: Documents) -> int:
        return sum(len(each.events) for each in self._loom.pipe(documents))

    def only_times(self, documents: Documents) -> int:
        return sum(len(each.times) for each in self._loom.pipe(documents, only="times"))

    def timeline(self, documents: Documents) -> int:
        return len(timeloom.Timeline(self._loom.pipe(documents)))

    def exports(self, documents: Documents) -> list[int]:
        path = self.saved(documents)
        for suffix in EXPORTS:
            timeloom.Timeline(timeloom.read(path)).export(self.folder / f"output.{suffix}")
        return self.exported()

    def ask(self, documents: Documents) -> list[str]:
        timeline = timeloom.Timeline(self._loom.pipe(documents))
        return [timeline.ask(question, self._loom).value for question in QUESTIONS]

    def normalize(self, documents: Documents) -> str | None:
        found = timeloom.normalize(documents[0].text, date=documents[0].date)
        return found and found.value

    def scene(self, documents: Documents) -> int:
        return len(Scene.from_report(documents[0], self._loom).encode("glb"))


class Command(Caller):
    def annotate(self, documents: Documents) -> int:
        return sum(len(each["events"]) for each in self._lines("annotate", self.saved(documents)))

    def only_times(self, documents: Documents) -> int:
        found = self._lines("annotate", self.saved(documents), "--only", "times")
        return sum(len(each["times"]) for each in found)

    def timeline(self, documents: Documents) -> int:
        return len(json.loads(self._run("timeline", self.saved(documents), "--json"))["entries"])

    def exports(self, documents: Documents) -> list[int]:
        path = self.saved(documents)
        for suffix in EXPORTS:
            self._run("timeline", path, "-o", self.folder / f"output.{suffix}")
        return self.exported()

    def ask(self, documents: Documents) -> list[str]:
        answers = self._lines("ask", self.saved(documents), "--json", typed="\n".join(QUESTIONS))
        return [answer["value"] for answer in answers]

    def normalize(self, documents: Documents) -> str:
        phrase = documents[0]
        return self._lines("normalize", phrase.text, "--date", phrase.date, "--json")[0]["value"]

    def scene(self, documents: Documents) -> int:
        return len(self._run("scene", self.saved(documents), "--to", "glb"))

    def _run(self, *arguments: Any, typed: str = "") -> bytes:
        run = subprocess.run([*TIMELOOM, *arguments], input=typed.encode(), capture_output=True)
        if run.returncode:
            raise RuntimeError(run.stderr[-2000:].decode(errors="replace"))
        return run.stdout

    def _lines(self, *arguments: Any, typed: str = "") -> list[Any]:
        return [json.loads(line) for line in self._run(*arguments, typed=typed).splitlines()]


class Http(Caller):
    needs = ("fastapi", "uvicorn")

    def __init__(self) -> None:
        super().__init__()
        command = [*TIMELOOM, "serve", "--port", "0"]
        server = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.cleanup.enter_context(server)
        self.cleanup.callback(server.terminate)
        if not (address := re.search(r"http://([\d.:]+)", said := server.stderr.readline())):
            raise RuntimeError(said)
        self._connection, self._last_used = HTTPConnection(address[1]), 0.0
        self.cleanup.callback(self._connection.close)

    def annotate(self, documents: Documents) -> int:
        return sum(len(each["events"]) for each in self._annotated(documents, None))

    def only_times(self, documents: Documents) -> int:
        return sum(len(each["times"]) for each in self._annotated(documents, "times"))

    def timeline(self, documents: Documents) -> int:
        return len(self._post("/timeline", documents=_texts(documents))["entries"])

    def ask(self, documents: Documents) -> list[str]:
        texts = _texts(documents)
        return [self._post("/ask", documents=texts, question=each)["value"] for each in QUESTIONS]

    def normalize(self, documents: Documents) -> str:
        phrase = documents[0]
        return self._post("/normalize", phrase=phrase.text, date=phrase.date)[0]["value"]

    def _annotated(self, documents: Documents, only: str | None) -> Any:
        if len(texts := _texts(documents)) == 1:
            return [self._post("/annotate", **texts[0], only=only)]
        return self._post("/annotate/batch", documents=texts, only=only)

    def _post(self, path: str, **body: object) -> Any:
        if time.monotonic() - self._last_used > 1:
            self._connection.close()  # The server drops an idle one. The request opens another.
        content = json.dumps(body).encode()
        self._connection.request("POST", path, content, {"Content-Type": "application/json"})
        response = self._connection.getresponse()
        self._last_used = time.monotonic()
        if response.status != 200:
            raise RuntimeError(f"{path}: {response.status} {response.read().decode()}")
        return json.load(response)


class Spacy(Caller):
    needs = ("spacy",)

    def __init__(self) -> None:
        import spacy

        super().__init__()
        self._whole, self._times = spacy.blank("en"), spacy.blank("en")
        self._whole.add_pipe("timeloom")
        self._times.add_pipe("timeloom", config={"only": "times"})

    def annotate(self, documents: Documents) -> int:
        return self._count(self._whole, documents, "events")

    def only_times(self, documents: Documents) -> int:
        return self._count(self._times, documents, "times")

    def _count(self, nlp: Any, documents: Documents, kind: str) -> int:
        def dated(document: Document) -> Any:
            doc = nlp.make_doc(document.text)
            doc._.date = document.date
            return doc

        return sum(len(doc.spans[kind]) for doc in nlp.pipe(map(dated, documents)))


class Spark(Caller):
    needs = ("pyspark",)

    def __init__(self) -> None:
        from pyspark.sql import SparkSession

        super().__init__()
        os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
        builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
        builder = builder.config("spark.ui.showConsoleProgress", "false")
        self._session = self.cleanup.enter_context(builder.getOrCreate())

    def annotate(self, documents: Documents) -> int:
        return self._count(documents, "events", None)

    def only_times(self, documents: Documents) -> int:
        return self._count(documents, "times", "times")

    def _count(self, documents: Documents, kind: str, only: Any) -> int:
        from timeloom.integrations.spark import annotate

        rows = [(each.text, each.date) for each in documents]
        done = annotate(self._session.createDataFrame(rows, "text string, date string"), only=only)
        # Without the hash, Spark would build only the field that is counted.
        counts = done.selectExpr(f"size(annotation.{kind})", "hash(annotation)").collect()
        return sum(count for count, _ in counts)


def _texts(documents: Documents) -> list[dict[str, Any]]:
    return [{"id": each.id, "text": each.text, "date": each.date} for each in documents]


CALLERS = {"Python": Python, "command": Command, "HTTP": Http, "spaCy": Spacy, "Spark": Spark}
