"""Time Glossator and its peers, and print Markdown tables. Needs Linux, and the data in $GLOSSATOR_TEST_DATA."""

import argparse
import importlib
import multiprocessing
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed.bench import ROOT, Bench
from benchmarks.speed.tables import hardware

PARTS = ("peers", "scaling", "http", "sparql", "commands", "routes", "python")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}. Default: all.")
    parser.add_argument("--runs", type=int, default=3, help="runs to take a median of, beside a peer (default: 3)")
    parser.add_argument("--only", default="", metavar="REGEX", help="only the rows or peers whose name matches")
    parser.add_argument("--posts", type=int, default=5000, help="posts in the large input (default: 5000)")
    parser.add_argument("--cache", type=Path, default=ROOT / ".speed_cache", metavar="DIR", help="kept between runs")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}: choose from {', '.join(PARTS)}")
    if options.runs < 1 or not 1000 <= options.posts <= 100_000:
        parser.error("--runs must be at least 1, and --posts from 1000 to 100000")
    if not os.environ.get("GLOSSATOR_TEST_DATA"):
        parser.error("set GLOSSATOR_TEST_DATA to the folder of public data sets")
    data, cache = Path(os.environ["GLOSSATOR_TEST_DATA"]).resolve(), options.cache.resolve()
    cache.mkdir(parents=True, exist_ok=True)
    print(hardware(), flush=True)
    for part in options.parts or PARTS:
        print(f"\n## {part}", flush=True)
        began = time.perf_counter()
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            bench = Bench(data, cache, Path(scratch), options.runs, options.only, options.posts)
            # A process for each part, so that none is slowed by what an earlier one left in memory.
            process = multiprocessing.get_context("fork").Process(target=_run, args=(part, bench))
            process.start()
            process.join()
        if process.exitcode:
            sys.exit(f"The part {part} failed.")
        print(f"\nThis part took {time.perf_counter() - began:.0f} s.", flush=True)


def _run(part: str, bench: Bench) -> None:
    importlib.import_module(f"benchmarks.speed.{part}").run(bench)


if __name__ == "__main__":
    main()
