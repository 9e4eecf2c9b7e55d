"""Fuzzes one parser: `python -m fuzz TARGET [LIBFUZZER OPTION...] [FINDING...]`."""

import logging
import sys
from hashlib import sha1
from pathlib import Path
from random import Random
from time import process_time

import atheris

from fuzz import targets
from fuzz.mutation import Mutator

# An input that takes more CPU time is a hang, however busy the machine is.
MOST_CPU_SECONDS = 5
# libFuzzer's own timeout is by the wall clock, so it only ends what would never return.
DEFAULTS = ("-max_total_time=600", "-timeout=120", "-rss_limit_mb=2048", "-print_final_stats=1")


def fuzz(name: str, arguments: list[str]) -> None:
    """Runs until the time is up or an input fails. Given files, it runs only those."""
    target = targets.load(name)
    seeds = target.seeds()
    # `atheris.Mutate` is a stand-in until the fuzzing starts.
    mutator = Mutator(seeds, target.words(), target.FIELD, lambda *both: atheris.Mutate(*both))
    folder = Path("build", "fuzz", name)
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for seed in map(str.encode, seeds):
        (corpus / sha1(seed).hexdigest()).write_bytes(seed)
    # Loading a grammar or a model must not count against the first input.
    target.check(seeds[0].encode())

    def check(data: bytes) -> None:
        started = process_time()
        target.check(data)
        if (spent := process_time() - started) > MOST_CPU_SECONDS:
            raise TimeoutError(f"{len(data)} bytes took {spent:.1f} CPU-seconds")

    def mutate(data: bytes, limit: int, seed: int) -> bytes:
        return mutator.mutate(data, limit, Random(seed))

    options = [*DEFAULTS, f"-max_len={target.MOST_BYTES}", f"-artifact_prefix={folder}/"]
    inputs = [str(corpus)] if all(each.startswith("-") for each in arguments) else []
    atheris.Setup([sys.argv[0], *options, *arguments, *inputs], check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    if not sys.argv[1:] or sys.argv[1] not in targets.NAMES:
        sys.exit(f"{__doc__}\nThe targets are {', '.join(targets.NAMES)}.")
    logging.getLogger("timeloom").addHandler(logging.NullHandler())
    # The package imports most of itself on first use, so this lasts for the whole run.
    with atheris.instrument_imports(include=["timeloom"]):
        fuzz(sys.argv[1], sys.argv[2:])
