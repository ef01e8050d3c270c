"""The documented queries through the endpoint, beside rdflib in memory on the same graph."""

import gc
import gzip
import json
import random
import shutil
import statistics
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import rdflib

from benchmarks.speed.bench import Bench
from benchmarks.speed.client import ask
from benchmarks.speed.corpora import real_posts, write_rows
from benchmarks.speed.processes import GLOSSATOR, SERVE, measure, seconds_of, serving
from benchmarks.speed.tables import duration, table
from kg.sparql.corpora import published
from kg.sparql.examples import examples
from ontology.rdf_prefixes import PREFIXES
from workspace.folder import Workspace

IN_MEMORY = {"GLOSSATOR_SPARQL_IN_MEMORY": "1"}
CORPUS_POSTS = 2000
SECONDS_EACH = 1.5  # quick queries need many runs, and the slowest can afford only one


def run(bench: Bench) -> None:
    home, export = shutil.copytree(bench.workspace, bench.scratch / "workspace"), bench.scratch / "graph.nq"
    measure([*GLOSSATOR, "kg", "export", "-o", export], home)
    dataset = rdflib.Dataset()
    gc.disable()
    dataset.parse(export)
    gc.freeze()  # or a collection of the whole graph would be charged to whichever query it fell in
    gc.enable()
    with serving(SERVE, home) as usual, serving(SERVE, home, IN_MEMORY) as in_memory:
        caption = f"Time on the clock; the median of alternating runs for {SECONDS_EACH} s, after one to warm up."
        header = ("Query", "Rows", "rdflib", "Glossator", "With the store in memory", "Ratio", "Ratio, in memory")
        table(caption, header, _rows(bench, home, (usual.port, in_memory.port), dataset))


def _rows(bench: Bench, home: Path, ports: Sequence[int], dataset: rdflib.Dataset) -> Iterator[Sequence[object]]:
    ratios = []
    for name, _, text in (example for example in examples() if bench.wants(example.name)):
        if "?corpus" in text:
            _publish(bench, home, dataset)
        format = "nt" if "CONSTRUCT" in text else "json"
        jobs = [partial(_theirs, dataset, text, format), *(partial(_ours, port, text, format) for port in ports)]
        expected, *found = (_count(job(), format) for job in jobs)
        if set(found) != {expected}:
            raise SystemExit(f"{name} gave {found} rows, and in rdflib {expected}.")
        runs = [list(map(seconds_of, jobs))]
        while sum(map(sum, runs)) < SECONDS_EACH:
            runs.append(list(map(seconds_of, jobs)))
        theirs, *ours = map(statistics.median, zip(*runs, strict=True))
        ratios.append([theirs / each for each in ours])
        yield name, expected, *map(duration, (theirs, *ours)), *(f"{ratio:.1f}" for ratio in ratios[-1])
    means = map(statistics.geometric_mean, zip(*ratios, strict=True))
    yield "Geometric mean", "", "", "", "", *(f"**{mean:.1f}**" for mean in means)


def _publish(bench: Bench, home: Path, dataset: rdflib.Dataset) -> None:
    posts = write_rows(bench.scratch / "posts.jsonl", random.Random(0).sample(real_posts(bench.data), CORPUS_POSTS))
    measure([*GLOSSATOR, "enrich", posts], home, enriched := bench.scratch / "enriched.jsonl")
    measure([*GLOSSATOR, "kg", "publish", "forum", enriched], home)
    corpus = rdflib.Dataset()  # parsing into the first would empty its default graph
    corpus.parse(data=gzip.decompress(published(Workspace(home))["forum"].read_bytes()), format="nquads")
    dataset.addN(corpus.quads())


def _ours(port: int, query: str, format: str) -> bytes:
    return ask(port, "POST", f"/sparql?format={format}", query.encode(), {"Content-Type": "application/sparql-query"})


def _theirs(dataset: rdflib.Dataset, query: str, format: str) -> bytes:
    return dataset.query(query, initNs=PREFIXES).serialize(format=format, encoding="utf-8")


def _count(answer: bytes, format: str) -> int:
    return len(set(answer.splitlines()) - {b""} if format == "nt" else json.loads(answer)["results"]["bindings"])
