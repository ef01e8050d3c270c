"""`enrich --scheduler`, on a real scheduler and real workers that can reach nothing but loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from enrich.inputs import InputPost
from enrich.remote import WorkerError, answer, in_order

SECRET = "vlempish"
TALKATIVE = {"DASK_LOGGING__DISTRIBUTED": "debug"}

# Dask looks for its own address by aiming a socket at a public one, unless every host is given.
LOOPBACK_ONLY = """
import sys

def guard(event, args):
    if event in ("socket.connect", "socket.bind", "socket.sendto") and isinstance(args[1], tuple):
        if args[1][0] not in ("127.0.0.1", "::1"):
            with open({record!r}, "a") as record:
                print(event, args[1], file=record)
            raise PermissionError("only loopback")

sys.addaudithook(guard)
"""

ON_THE_SCHEDULER = """
import distributed, json, sys
with distributed.Client(sys.argv[1]) as client:
    held = client.run_on_scheduler(lambda dask_scheduler: [
        *dask_scheduler.tasks, *dask_scheduler.plugins, *dask_scheduler.worker_plugins
    ])
    for names in client.run(lambda dask_worker: [*dask_worker.plugins, *dask_worker.data]).values():
        held += names
print(json.dumps([name for name in held if "glossator" in name]))
"""


def until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


class Cluster:
    def __init__(self, folder, port, stack):
        self.folder, self.address, self._stack = folder, f"tcp://127.0.0.1:{port}", stack
        (folder / "sitecustomize.py").write_text(LOOPBACK_ONLY.format(record=str(folder / "outside")))
        self.env = {
            **os.environ,
            "PYTHONPATH": str(folder),
            "DASK_CONFIG": str(folder),
            "DASK_TEMPORARY_DIRECTORY": str(folder),
            "GLOSSATOR_WORKSPACE": str(folder / "none"),
        }
        self._port = port

    def start(self, *args, env=None, **options):
        env = self.env | (env or {})
        process = subprocess.Popen([sys.executable, *map(str, args)], env=env, cwd=self.folder, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def _dask(self, name, ready, *args):
        local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
        with (self.folder / f"{name}.log").open("w") as log:
            process = self.start("-m", "dask", *args, *local, env=TALKATIVE, stdout=log, stderr=log)
        until(lambda: ready in self.log(name) or process.poll())
        assert process.poll() is None, self.log(name)
        return process

    def scheduler(self):
        return self._dask("scheduler", "Scheduler at", "scheduler", "--port", self._port)

    def worker(self, name, *args):
        return self._dask(name, "Registered to", "worker", self.address, "--no-nanny", "--nthreads", 1, *args)

    def log(self, name):
        return (self.folder / f"{name}.log").read_text()

    def enrich(self, *args):
        command = ("-m", "glossator", "enrich", "--scheduler", self.address, *args)
        return self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def refusal(self, *args):
        process = self.enrich("--text", "zorp", *args)
        out, errors = process.communicate(timeout=120)
        assert (process.returncode, out) == (1, b"") and b"Traceback" not in errors, errors
        return errors.decode().splitlines()[-1]

    def holdings(self):
        return json.loads(self.start("-c", ON_THE_SCHEDULER, self.address, stdout=subprocess.PIPE).stdout.read())


@pytest.fixture
def cluster(tmp_path_factory, free_port):
    with ExitStack() as stack:
        yield (cluster := Cluster(tmp_path_factory.mktemp("cluster"), free_port(), stack))
    assert not (cluster.folder / "outside").exists(), (cluster.folder / "outside").read_text()


def test_a_cluster_gives_what_one_process_gives_though_its_workers_die(cluster, make_workspace, zorp, run, tmp_path):
    workspace = make_workspace("term,definition,labels,lang\nzorp,An insult.,slur,en\nglim,A fool.,slur,en\n")
    run("curate", "prune", "glim", "--author", "curator-1", workspace=workspace)
    run("curate", "add", "blick", "--lang", "nl", "--author", "curator-1", workspace=workspace)
    with workspace.settings_file.open("a") as settings:
        settings.write("\n[limits]\npost_characters = 5000\n")
    texts = (f"{SECRET} z0rps, glim and blick \ud83d" + " " * (5000 if n % 500 == 7 else 2000) for n in range(2000))
    rows = (json.dumps({"text": text, "n": [n]}) + "\n" for n, text in enumerate(texts))
    (posts := tmp_path / "posts.jsonl").write_text("".join(rows))
    options = (posts, "--workspace", workspace.root, "--lang", "en,nl", "--all")
    alone = run("enrich", *options, check=False, encoding=None)
    assert [each["term"] for each in json.loads(alone.stdout.split(b"\n")[0])["mentions"]] == ["zorp", "blick"]
    assert b"4 of the posts" in alone.stderr

    cluster.scheduler()
    first, second = cluster.worker("first"), cluster.worker("second")
    shared = cluster.enrich(*options, "--wait", 60)
    out = shared.stdout.read(1000)  # it now waits for us, with results still on the workers
    workspace.root.rename(tmp_path / "gone")
    first.kill()
    out += shared.stdout.read(len(alone.stdout) // 3)

    other = ("--text", "a glim", "--workspace", zorp.root, "--format", "text")
    assert cluster.enrich(*other).stdout.read() == run("enrich", *other, encoding=None).stdout

    cluster.worker("late")
    second.kill()
    out += shared.stdout.read()
    assert (shared.wait(), shared.stderr.read()) == (1, alone.stderr)
    assert out == alone.stdout
    assert cluster.log("late").count("Starting Worker plugin glossator") == 1
    assert not any(SECRET in cluster.log(name) for name in ("scheduler", "first", "second", "late"))
    assert cluster.holdings() == []

    killed = cluster.enrich(posts, "--workspace", zorp.root)
    killed.stdout.read(1000)
    assert 2 < len(cluster.holdings()) < 15  # a few batches of the 27
    killed.kill()
    until(lambda: cluster.holdings() == [])


def test_a_fault_in_a_worker_does_not_quote_the_post():
    def send(parcel):
        return answer(lambda: lambda batch: {}[batch[0].text], parcel)

    with pytest.raises(WorkerError, match=r"KeyError in test_cluster\.py") as caught:
        list(in_order([[InputPost("1", SECRET)]], send, bytes, lambda: 1))
    assert SECRET not in str(caught.value)


def test_a_cluster_that_cannot_do_the_work_is_named_as_the_cause(cluster, tmp_path):
    assert "Cannot reach a Dask scheduler" in cluster.refusal("--wait", 1)
    assert "missing port" in cluster.refusal("--scheduler", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "Cannot reach" in cluster.refusal("--wait", 1, "--scheduler", f"127.0.0.1:{silent.getsockname()[1]}")
    scheduler = cluster.scheduler()
    assert "has no workers" in cluster.refusal("--wait", 3)

    (posts := tmp_path / "posts.txt").write_text(f"a zorp{' ' * 2000}.\n" * 2000)
    sound = cluster.worker("sound")
    running, orphaned = cluster.enrich(posts, "--wait", 60), cluster.enrich(posts, "--wait", 15)
    running.stdout.read(1000), orphaned.stdout.read(1000)
    cluster.worker("old", "--preload", "import ontology.version; ontology.version.__version__ = '0.0.1'")
    assert "has Glossator 0.0.1" in cluster.refusal("--wait", 60)
    sound.kill()
    assert b"has Glossator 0.0.1" in running.communicate(timeout=120)[1]

    scheduler.kill()
    errors = orphaned.communicate(timeout=120)[1]
    assert orphaned.returncode == 1 and errors.count(b"\n") == 1 and b"stopped answering" in errors, errors
