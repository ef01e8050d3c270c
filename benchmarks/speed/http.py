"""POST /v1/enrich beside the plain matcher behind Flask and gunicorn, one worker each."""

import json
import statistics
import sys
import time
from typing import NamedTuple

from benchmarks.speed.bench import ROOT, Bench
from benchmarks.speed.client import post_request, send_all
from benchmarks.speed.corpora import real_posts
from benchmarks.speed.processes import SERVE, Server, processor_seconds, serving
from benchmarks.speed.tables import table

CONNECTIONS = 4
BATCH = 1000
GUNICORN = (
    *(sys.executable, "-m", "gunicorn", "--no-control-socket", "--bind", "127.0.0.1:{port}"),
    *("--chdir", ROOT / "benchmarks", "plain_service:app"),
)


class Rates(NamedTuple):
    clock: float
    processor: float
    client_load: float


def run(bench: Bench) -> None:
    posts = [{"id": post["id"], "text": post["text"]} for post in real_posts(bench.data)]
    batches = len(posts) // BATCH
    loads = {
        "Single posts": ([{"text": post["text"]} for post in posts[::5]], 1),
        f"Batches of {BATCH:,}": ([{"posts": posts[first::batches]} for first in range(batches)], BATCH),
    }
    rows = []
    for name, (bodies, size) in loads.items():
        if bench.wants(name):
            ours, plain = _compare(bench, [_request(body) for body in bodies], size)
            for server, rates in {"Glossator": ours, "plain matcher": plain}.items():
                rows.append((f"{name}, {server}", *map(round, rates[:2]), f"{rates.client_load:.0%}"))
            ratios = ours.clock / plain.clock, ours.processor / plain.processor
            rows.append((f"{name}, ratio", *(f"**{ratio:.2f}**" for ratio in ratios), ""))
    caption = f"One worker and {CONNECTIONS} connections; over {bench.runs} alternating runs, on new posts."
    header = ("Load", "Posts a second", "Posts a second of the server's processor time", "Client's use of a core")
    table(caption, header, rows)


def _compare(bench: Bench, requests: list[bytes], size: int) -> list[Rates]:
    """Each load gets new servers, so that none sees a post twice."""
    with serving(SERVE, bench.workspace) as ours, serving(GUNICORN, bench.plain_workspace) as plain:
        for server in (ours, plain):
            send_all(server.port, [_request({"text": "ready"})], 1)
        shares = (requests[first :: bench.runs] for first in range(bench.runs))
        runs = [[_rates(server, share, size) for server in (ours, plain)] for share in shares]
    # Over all the posts: a median would leave out the first share, in which most words are new.
    return [Rates(*map(statistics.harmonic_mean, zip(*each, strict=True))) for each in zip(*runs, strict=True)]


def _rates(server: Server, requests: list[bytes], size: int) -> Rates:
    def clocks() -> tuple[float, float, float]:
        return time.perf_counter(), processor_seconds(server.pid), time.process_time()

    before = clocks()
    send_all(server.port, requests, CONNECTIONS)
    clock, processor, client = (end - start for end, start in zip(clocks(), before, strict=True))
    return Rates(len(requests) * size / clock, len(requests) * size / processor, client / clock)


def _request(body: object) -> bytes:
    return post_request("/v1/enrich", json.dumps(body).encode())
