"""Running commands and servers, and reading what they cost."""

import os
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.speed.tables import duration

Command = Sequence[str | Path]

GLOSSATOR = (sys.executable, "-m", "glossator")
SERVE = (*GLOSSATOR, "serve", "--port", "{port}")
COST = ("Processor", "Clock", "Peak memory")


class Cost(NamedTuple):
    """Seconds include the processes that a command starts; megabytes are those of the largest."""

    processor: float
    clock: float
    megabytes: float

    def cells(self) -> tuple[str, str, str]:
        return duration(self.processor), duration(self.clock), f"{self.megabytes:,.0f} MB"


class Server(NamedTuple):
    port: int
    pid: int


def median(costs: Iterable[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def measure(command: Command, workspace: Path, output: Path | None = None, **options: Any) -> Cost:
    """Stops the benchmark if the command fails. `options` are for `subprocess.run`."""
    with tempfile.TemporaryFile() as report, (output or Path(os.devnull)).open("wb") as out:
        stopwatch = [sys.executable, "-IS", Path(__file__).with_name("stopwatch.py"), str(report.fileno())]
        options = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": subprocess.PIPE, **options}
        done = subprocess.run(
            [*stopwatch, *command], env=_environment(workspace), pass_fds=[report.fileno()], **options
        )
        if done.returncode:
            sys.exit(f"`{' '.join(map(str, command))}` failed: {done.stderr.decode()[-1000:]}")
        report.seek(0)
        return Cost(*map(float, report.read().split()))


def seconds_of(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def first_and_later(jobs: Iterator[Callable[[], object]]) -> tuple[str, str]:
    """The first run pays for imports and empty caches. Up to five follow it, while they have taken under 0.3 s."""
    first, later = seconds_of(next(jobs)), [seconds_of(next(jobs))]
    while len(later) < 5 and sum(later) < 0.3:
        later.append(seconds_of(next(jobs)))
    return duration(first), duration(statistics.median(later))


@contextmanager
def serving(command: Command, workspace: Path, settings: dict[str, str] | None = None) -> Iterator[Server]:
    """`{port}` in the command becomes a free loopback port. The server is listening, but may still be loading."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    parts = [str(part).replace("{port}", str(port)) for part in command]
    with (
        tempfile.TemporaryFile() as log,
        subprocess.Popen(parts, env=_environment(workspace) | (settings or {}), stdout=log, stderr=log) as server,
    ):
        try:
            while not _is_listening(port):
                if server.poll() is not None:
                    log.seek(0)
                    sys.exit(f"`{' '.join(parts)}` failed: {log.read().decode()[-1000:]}")
                time.sleep(0.02)
            yield Server(port, server.pid)
        finally:
            server.terminate()


def processor_seconds(pid: int) -> float:
    """Of a running process and all that it has started."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK") + sum(map(processor_seconds, _children(pid)))


def peak_megabytes(pid: int) -> float:
    """Of the largest among a running process and all that it has started."""
    own = int(Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024
    return max([own, *map(peak_megabytes, _children(pid))])


def _children(pid: int) -> list[int]:
    return [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()]


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _environment(workspace: Path) -> dict[str, str]:
    """Without the user's own settings, such as the address of a study database."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("GLOSSATOR_")}
    return kept | {"GLOSSATOR_WORKSPACE": str(workspace)}
