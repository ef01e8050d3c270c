"""Every command, as a whole process."""

import os
import pty
import select
import shlex
import threading
import time
from collections.abc import Iterator, Sequence

from benchmarks.speed.bench import Bench
from benchmarks.speed.client import ask
from benchmarks.speed.processes import GLOSSATOR, SERVE, Cost, measure, peak_megabytes, processor_seconds, serving
from benchmarks.speed.samples import Sample, describe, samples
from benchmarks.speed.tables import duration, table
from kg.snapshot import open_snapshot
from workspace.folder import Workspace

# The lines of a group run in order, in a sample's folder. The formats of `enrich` are timed in the python part,
# and those of reports, exports and queries in the routes part.
CASES = {
    "general": """
        --help
        enrich --text "what is an incel?"
        sparql "SELECT ?term { ?sense gl:label label:coded ; rdfs:label ?term }"
        serve
        tokens
    """,
    "kg": """
        kg add gsso gsso --workspace new
        kg add wiktionary wiktionary --workspace new
        kg build --workspace new
        kg remove gsso --workspace new
        kg info
        kg export --format turtle
        kg export --format jsonld
        kg export --format nquads
        kg export --format csv
        kg export -o graph.xlsx
        enrich posts.jsonl -o enriched.jsonl
        kg publish forum enriched.jsonl
        kg corpora
        kg withdraw forum
    """,
    "curate": """
        curate review posts.jsonl
        curate suggest posts.jsonl
        curate gaps posts.jsonl
        curate lookup kebab --only wiktionary --wiktionary wiktionary
        curate translate --to nl --wiktionary translations
        curate import terms.jsonl
        curate add zorp --definition "An insult." --label slur
        curate define zorp "An invented insult."
        curate label zorp offensive
        curate override zorp --text "what a zorp" --hide
        curate merge zorp incel
        curate prune foid
        curate keep foid
        curate dismiss lol
        curate undo
        curate log
        curate show incel
        curate check
        curate snapshots
        curate diff BASE --posts posts.jsonl
        curate restore BASE
    """,
    "study": """
        study agreement answers.jsonl --answer hate --phase phase --group group
        study new pilot --template gender-sexuality --posts few.jsonl
        study check pilot
        study simulate pilot
        study status pilot --simulated
        study export pilot --simulated
        study report pilot --simulated
        study open pilot
        study groups pilot people.jsonl --column group
        study invite pilot --count 20
        study relink pilot 1
        study top-up pilot
        study erase pilot 1 --yes
        study close pilot
    """,
    "corpus": """
        corpus filter posts.jsonl --label loaded --random-share 0.2 -o kept.csv
        corpus bias kept.csv --label-column label
        corpus sample posts.jsonl --size 20
        corpus terms posts.jsonl --label-column label -o terms.html
        corpus markers posts.jsonl
        corpus lexicon answers.jsonl --words words --target target --phase phase --format json
        corpus threads few.jsonl --replies replies.jsonl --label-column label --format csv
        corpus baseline few.jsonl --label-column label
        study agreement answers.jsonl --answer hate --phase phase --labels labels.csv
        corpus phases few.jsonl --labels labels.csv --question hate
    """,
}
NOT_TIMED = {"init": "it reads DBpedia from a live service; the rest of it is `kg add` and `kg build`"}


def run(bench: Bench) -> None:
    _require_all()
    header = ("Command", "Small", "Large", "Large, on the clock", "Large, peak memory")
    table(f"Processor time of one run. {describe(bench)}", header, _rows(bench))
    for command, reason in NOT_TIMED.items():
        print(f"\n`{command}` is not timed: {reason}.")


def missing() -> list[str]:
    """The commands that have no case."""
    import typer

    from glossator.cli import app

    def names(command: object, path: str) -> Iterator[str]:
        below = getattr(command, "commands", {})
        yield from (name for key in below for name in names(below[key], f"{path}{key} ")) if below else [path]

    lines = [f"{line} " for line in (*NOT_TIMED, *(line for group in CASES for line in _lines(group)))]
    commands = names(typer.main.get_command(app), "")
    return [name.strip() for name in commands if not any(line.startswith(name) for line in lines)]


def _require_all() -> None:
    if absent := missing():
        raise SystemExit(f"Add a case to {__file__} for: {', '.join(absent)}.")


def _lines(group: str) -> list[str]:
    return [line.strip() for line in CASES[group].strip().splitlines()]


def _rows(bench: Bench) -> Iterator[Sequence[object]]:
    both = samples(bench)
    bases = [open_snapshot(Workspace(sample.workspace)).id for sample in both]
    for group in filter(bench.wants, CASES):
        for line in _lines(group):
            small, large = (_cost(line.replace("BASE", base), sample) for sample, base in zip(both, bases, strict=True))
            yield f"`{line}`", duration(small.processor), *large.cells()


def _cost(line: str, sample: Sample) -> Cost:
    if line == "serve":
        return _until_first_reply(sample)
    if line.startswith("curate review"):
        return _until_first_screen(line, sample)
    return measure([*GLOSSATOR, *shlex.split(line)], sample.workspace, cwd=sample.folder)


def _until_first_reply(sample: Sample) -> Cost:
    began = time.perf_counter()
    with serving(SERVE, sample.workspace) as (port, pid):
        ask(port, "GET", "/health", None, {})
        return Cost(processor_seconds(pid), time.perf_counter() - began, peak_megabytes(pid))


def _until_first_screen(line: str, sample: Sample) -> Cost:
    ours, theirs = pty.openpty()
    finished = threading.Event()

    def press_quit() -> None:
        while not finished.is_set():  # keys that come before the screen is ready are thrown away
            if select.select([ours], [], [], 0.05)[0]:
                os.read(ours, 1 << 16)
            else:
                os.write(ours, b"q")

    (typist := threading.Thread(target=press_quit)).start()
    try:
        command = [*GLOSSATOR, *shlex.split(line)]
        return measure(command, sample.workspace, cwd=sample.folder, stdin=theirs, stdout=theirs)
    finally:
        finished.set()
        typist.join()
        os.close(ours)
        os.close(theirs)
