"""`glossator kg build` and `glossator enrich` beside the plain matcher, as whole processes.

    python benchmarks/command_line.py [--runs N] [--million]

Both link with the GSSO and Wiktionary files in $GLOSSATOR_TEST_DATA. Runs alternate, and the median is reported.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

DATA = Path(os.environ["GLOSSATOR_TEST_DATA"]).resolve()
SOURCES = {"gsso": "gsso/gsso-2.0.5.merged.owl.gz", "wiktionary": "wiktionary/wiktionary.reshaped.jsonl.gz"}
POSTS = DATA / "posts/posts-100k.jsonl.gz"
PROGRAMS = {
    "glossator": [sys.executable, "-m", "glossator"],
    "plain": [sys.executable, str(Path(__file__).with_name("plain_matcher.py"))],
}


def measure(program, folder, *args):
    """Processor seconds, seconds on the clock, and peak megabytes."""
    env = {**os.environ, "GLOSSATOR_WORKSPACE": str(folder / program)}
    start = time.perf_counter()
    with (folder / "output").open("wb") as output:
        process = subprocess.Popen([*PROGRAMS[program], *args], env=env, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{program} {args} failed: {(folder / 'output').read_text()[-300:]}")
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def report(title, folder, runs, programs, *args):
    found = [[measure(program, folder, *args) for program in programs] for _ in range(runs)]
    medians = [[statistics.median(values) for values in zip(*each, strict=True)] for each in zip(*found, strict=True)]
    for program, (processor, clock, memory) in zip(programs, medians, strict=True):
        print(f"{title:<28} {program:<10} {processor:6.2f} s processor {clock:6.2f} s clock {memory:5.0f} MB")
    if len(medians) == 2:
        print(f"{'':<28} ratio      {medians[0][0] / medians[1][0]:6.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--million", action="store_true", help="also the posts ten times over, on 1 and 2 workers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for program in PROGRAMS:
            (folder / program).mkdir()
            for kind, path in SOURCES.items():
                measure(program, folder, "kg", "add", kind, DATA / path)
        report("kg build", folder, 1, ["glossator"], "kg", "build")
        report("--help", folder, options.runs, ["glossator"], "--help")
        (folder / "one.jsonl").write_text('{"id": "1", "text": "those kebabs were deliciuos"}\n')
        report("one post", folder, options.runs, list(PROGRAMS), "enrich", folder / "one.jsonl")
        report("100,000 posts", folder, options.runs, list(PROGRAMS), "enrich", POSTS)
        if options.million:
            (folder / "million.jsonl").write_bytes(gzip.decompress(POSTS.read_bytes()) * 10)
            for workers in "12":
                title = f"a million, --workers {workers}"
                report(title, folder, 1, ["glossator"], "enrich", folder / "million.jsonl", "--workers", workers)


if __name__ == "__main__":
    main()
