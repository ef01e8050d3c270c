"""The HTTP service beside its peers, one worker each, on the GSSO and Wiktionary files in $GLOSSATOR_TEST_DATA.

python benchmarks/service.py enrich PLAIN_MATCHER.py   against that script's senses behind Flask and gunicorn
python benchmarks/service.py sparql                    the example queries, against rdflib on the same graph

Processor time is read from /proc, so this runs on Linux.
"""

import argparse
import gzip
import json
import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path

import rdflib

from kg.sparql.examples import examples
from ontology.rdf_prefixes import PREFIXES

DATA = Path(os.environ["GLOSSATOR_TEST_DATA"])
SOURCES = {"gsso": "gsso/gsso-2.0.5.merged.owl.gz", "wiktionary": "wiktionary/wiktionary.reshaped.jsonl.gz"}
GLOSSATOR = [sys.executable, "-m", "glossator"]
CLIENTS = 4


def add_sources(command):
    for kind, path in SOURCES.items():
        subprocess.run([*command, "kg", "add", kind, DATA / path], check=True, capture_output=True)


@contextmanager
def serving(command):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([part.format(port=port) for part in command]) as server:
        try:
            while server.poll() is None:
                try:
                    post(port, "/v1/enrich", [b'{"text": ""}'])
                    break
                except ConnectionError:
                    time.sleep(0.2)
            yield port, server.pid
        finally:
            server.terminate()


def post(port, path, bodies, media_type="application/json"):
    connection = HTTPConnection("127.0.0.1", port)
    for body in bodies:
        connection.request("POST", path, body, {"Content-Type": media_type})
        reply = connection.getresponse()
        content = reply.read()
        assert reply.status == 200, content
    connection.close()
    return content


def processor_seconds(pid):
    """Of a process and all that it has started."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    children = (child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split())
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, children))


def rates(port, pid, bodies, posts):
    """Posts for each second on the clock, and for each second of the server's processor time."""
    clock, processor = time.perf_counter(), processor_seconds(pid)
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(lambda first: post(port, "/v1/enrich", bodies[first::CLIENTS]), range(CLIENTS)))
    return posts / (time.perf_counter() - clock), posts / (processor_seconds(pid) - processor)


def enrich(plain_matcher):
    add_sources([sys.executable, plain_matcher])
    with gzip.open(DATA / "posts/posts-100k.jsonl.gz") as lines:
        posts = [{"id": row["id"], "text": row["text"]} for row in map(json.loads, lines)]
    # No post is sent twice.
    single, batched = posts[::5], [each for place, each in enumerate(posts) if place % 5]
    loads = {
        "single posts": ([json.dumps({"text": each["text"]}).encode() for each in single], len(single)),
        "batches of 1,000": ([json.dumps({"posts": batched[at::80]}).encode() for at in range(80)], len(batched)),
    }
    gunicorn = [
        sys.executable,
        "-m",
        "gunicorn",
        "--no-control-socket",
        "--log-level=error",
        "--chdir",
        str(Path(__file__).parent),
    ]
    servers = {
        "plain": [*gunicorn, "--bind", "127.0.0.1:{port}", "plain_service:app"],
        "glossator": [*GLOSSATOR, "serve", "--port", "{port}"],
    }
    for load, (bodies, count) in loads.items():
        measured = {}
        for name, command in servers.items():
            with serving(command) as (port, pid):
                measured[name] = clock, processor = rates(port, pid, bodies, count)
            print(f"{load:<17} {name:<10} {clock:>8,.0f} posts/s {processor:>8,.0f} posts/processor s", flush=True)
        clock, processor = (
            ours / theirs for ours, theirs in zip(measured["glossator"], measured["plain"], strict=True)
        )
        print(f"{load:<17} {'ratio':<10} {clock:>8.1f} {processor:>16.1f}")


def best_of(times, job):
    def once():
        started = time.perf_counter()
        result = job()
        return time.perf_counter() - started, result

    return min(once() for _ in range(times))


def sparql(folder):
    subprocess.run([*GLOSSATOR, "kg", "export", "-o", folder / "graph.nq"], check=True, capture_output=True)
    dataset = rdflib.Dataset()
    dataset.parse(folder / "graph.nq")
    ratios = []
    with serving([*GLOSSATOR, "serve", "--port", "{port}"]) as (port, _):
        for name, _, text in examples():
            format = "nt" if "CONSTRUCT" in text else "json"

            def ours(text=text, format=format):
                return post(port, f"/sparql?format={format}", [text.encode()], "application/sparql-query")

            def theirs(text=text, format=format):
                return dataset.query(text, initNs=PREFIXES).serialize(format=format, encoding="utf-8")

            (quick, answer), (slow, expected) = best_of(5, ours), best_of(5, theirs)
            rows = [
                len(set(body.splitlines()) - {b""} if format == "nt" else json.loads(body)["results"]["bindings"])
                for body in (answer, expected)
            ]
            assert rows[0] == rows[1], (name, rows)
            ratios.append(slow / quick)
            print(f"{name:<16} {rows[0]:>6} rows {quick * 1000:>8.1f} ms   rdflib {slow * 1000:>9.1f} ms", flush=True)
    print(f"Geometric mean: {statistics.geometric_mean(ratios):.1f} times rdflib")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    jobs = parser.add_subparsers(dest="job", required=True)
    jobs.add_parser("enrich").add_argument("plain_matcher")
    jobs.add_parser("sparql")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GLOSSATOR_WORKSPACE"] = folder
        add_sources(GLOSSATOR)
        subprocess.run([*GLOSSATOR, "kg", "build"], check=True, capture_output=True)
        enrich(options.plain_matcher) if options.job == "enrich" else sparql(Path(folder))


if __name__ == "__main__":
    main()
