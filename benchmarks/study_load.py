"""Many annotators answer at once, and the server is killed when half of the answers are in.

python benchmarks/study_load.py [--annotators 200] [--pause 1] [--workers 1] [--database URL]

Each pauses for 0 to twice --pause seconds before arriving and on every page, and sends an answer until acknowledged.
Prints JSON, and fails if an acknowledged answer is lost or doubled.
"""

import argparse
import asyncio
import json
import math
import os
import random
import re
import signal
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from urllib.parse import urlencode

from study.collect import journey, people
from study.collect.records import read_records
from study.collect.store import Study, open_study
from study.design.create import create, design_text
from study.design.folder import StudyFolder, StudyPost
from workspace.folder import Workspace

EACH = 15
ANSWER = {"q:gender": "women", "q:gender-words": "5", "q:sexuality": "not-referring", "q:hate": "no"}


def prepare(folder, annotators, database):
    """Tokens of people who are at their first post, with definitions."""
    text = design_text(folder.name, "gender-sexuality", "paper").replace("phases = 2", "phases = 1")
    text = re.sub(r"\[\[attention]]\n.*\n.*\n", "", text)
    count = math.ceil(annotators / 6) * EACH
    posts = [StudyPost(str(n), f"Post {n} says an incel forum calls every woman a foid. " * 3) for n in range(count)]
    create(folder, text, posts)
    with open_study(folder, database) as study:
        tokens = [people.new_token() for _ in range(annotators)]
        for number, token in enumerate(tokens):
            people.join(study, token, study.design.group_ids[number % 2])
            journey.enrol(study, token, {"rule-0": ["Yes"]})
            journey.start(study, token)
    return tokens


class Run:
    def __init__(self, folder, options):
        self.folder, self.options = folder, options
        self.acknowledged, self.seconds, self.resent = [], {"GET": [], "POST": []}, 0
        self.killed = False
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def start_server(self):
        command = [sys.executable, "-m", "glossator", "serve", "--workspace", self.folder.workspace.root]
        command += ["--port", str(self.port), "--workers", str(self.options.workers)]
        self.server = subprocess.Popen(command, start_new_session=True, stdout=subprocess.DEVNULL)

    def kill_server(self):
        os.killpg(self.server.pid, signal.SIGKILL)
        self.server.wait()

    async def request(self, path, form=None):
        method, body = ("POST", urlencode(form)) if form else ("GET", "")
        head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\nContent-Length: {len(body)}"
        for _ in range(600):
            began, reply = time.perf_counter(), b""
            try:
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                writer.write(f"{head}\r\n\r\n{body}".encode())
                reply = await reader.read()
                writer.close()
            except OSError:
                pass
            if reply.startswith(b"HTTP/1.1 303") or b"</html>" in reply:
                assert reply[9:12] in (b"200", b"303"), reply
                if not self.killed:
                    self.seconds[method].append(time.perf_counter() - began)
                return reply.decode()
            assert not reply.startswith((b"HTTP/1.1 4", b"HTTP/1.1 5")), reply
            self.resent += bool(form)
            await asyncio.sleep(0.3)
        raise TimeoutError("The server does not answer.")

    async def annotate(self, number, token):
        path, chance = f"/study/{self.folder.name}/me/{token}", random.Random(number)
        await asyncio.sleep(chance.uniform(0, 2 * self.options.pause))
        while step := re.search(r'name="step" value="(.*?)"', await self.request(path)):
            await asyncio.sleep(chance.uniform(0, 2 * self.options.pause))
            mark = f"{number}/{step[1]}"
            form = {"action": "answer", "step": step[1], "q:hate-targeting": "no", "q:comment": mark, **ANSWER}
            await self.request(path, form)
            self.acknowledged.append(mark)

    async def interrupt(self, after):
        while len(self.acknowledged) < after:
            await asyncio.sleep(0.005)
        self.kill_server()
        self.killed, self.ended = True, time.perf_counter()
        await asyncio.sleep(1)  # for acknowledgements that were on their way
        self.lost_at_kill = len(set(self.acknowledged) - set(self.saved()))
        self.start_server()

    def saved(self):
        with Study.load(self.folder) as study:
            return Counter(answer.values["comment"] for answer in read_records(study).answers)

    async def measure(self, tokens):
        await self.request(f"/study/{self.folder.name}/me/{tokens[0]}")
        self.seconds["GET"].clear()
        began, half = time.perf_counter(), len(tokens) * EACH // 2
        await asyncio.gather(self.interrupt(half), *(self.annotate(*each) for each in enumerate(tokens)))
        saved = self.saved()
        p95 = {method: round(1000 * statistics.quantiles(own, n=20)[-1], 1) for method, own in self.seconds.items()}
        return {
            "acknowledged": len(self.acknowledged),
            "saved": saved.total(),
            "lost": self.lost_at_kill + len(set(self.acknowledged) - set(saved)),
            "doubled": saved.total() - len(saved),
            "resent": self.resent,
            "answers_a_second": round(half / (self.ended - began)),
            "answer_p95_ms": p95["POST"],
            "page_p95_ms": p95["GET"],
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name, default in {"annotators": 200, "pause": 1.0, "workers": 1, "database": ""}.items():
        parser.add_argument(f"--{name}", type=type(default), default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        run = Run(StudyFolder(Workspace(Path(temporary)), "load"), options)
        tokens = prepare(run.folder, options.annotators, options.database)
        run.start_server()
        try:
            result = asyncio.run(run.measure(tokens))
        finally:
            if run.server.poll() is None:
                run.kill_server()
    print(json.dumps(result))
    sys.exit(bool(result["lost"] or result["doubled"]))


if __name__ == "__main__":
    main()
