"""The temporal closure of a chain of events, by Timeloom and by tieval, in CPU time.

    pip install networkx && pip install --no-deps tieval     # its closure needs nothing else
    python benchmarks/closure.py

Both get the same shuffled links and must give the same relation for every pair.
"""

import argparse
import json
import random
import subprocess
import sys
import time

from timeloom.reasoner.interval_graph import IntervalGraph

TIEVAL = """
import json, sys, time
from tieval.closure import temporal_closure
from tieval.links import TLink
links = {TLink(source, target, relation) for source, relation, target in json.load(sys.stdin)}
start = time.process_time()
closure = temporal_closure(links)
seconds = time.process_time() - start
json.dump([seconds, [(x.source, x.relation.interval, x.target) for x in closure]], sys.stdout)
"""
Triple = tuple[str, str, str]


def timeloom(links: list[Triple]) -> tuple[float, list[Triple]]:
    start = time.process_time()
    graph: IntervalGraph[str, Triple] = IntervalGraph()
    for link in links:
        graph.add(*link, link)
    closure = list(graph.iter_closure())
    return time.process_time() - start, closure


def tieval(links: list[Triple], python: str) -> tuple[float, list[Triple]]:
    run = subprocess.run(
        [python, "-c", TIEVAL], input=json.dumps(links), capture_output=True, text=True
    )
    if run.returncode:
        sys.exit(f"tieval failed:\n{run.stderr[-2000:]}")
    seconds, closure = json.loads(run.stdout)
    return seconds, closure


def forwards(closure: list[Triple]) -> set[Triple]:
    return {(y, "BEFORE", x) if name == "AFTER" else (x, name, y) for x, name, y in closure}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, default=1000, help="the length of the chain")
    parser.add_argument("--peers", default=sys.executable, help="a Python that has tieval")
    arguments = parser.parse_args()
    links = [(f"e{n}", "BEFORE", f"e{n + 1}") for n in range(arguments.events - 1)]
    random.Random(0).shuffle(links)
    (ours, closure), (theirs, expected) = timeloom(links), tieval(links, arguments.peers)
    if forwards(closure) != forwards(expected):
        sys.exit("the two closures differ")
    print(f"A chain of {arguments.events:,} events, whose closure has {len(closure):,} relations")
    print(
        f"  Timeloom {ours:8.3f} s\n  tieval   {theirs:8.3f} s\n  ratio    {theirs / ours:8.0f} x"
    )


if __name__ == "__main__":
    main()
