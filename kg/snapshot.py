"""Snapshots: a base with the decision log laid over it, and finding an earlier one by its id."""

import contextlib
import functools
import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from kg.base import Base, new_base, read_base
from kg.decisions import history
from kg.decisions.curated import Curated
from kg.decisions.log import as_lines, log_file, parse_log, read_log
from ontology.decisions import Decision
from ontology.records import Entry
from workspace.errors import GlossatorError
from workspace.files import atomic_write
from workspace.folder import Workspace
from workspace.settings import STARTER, Source
from workspace.terminal import printable


class Current(msgspec.Struct, frozen=True):
    """The base in use, and the source list that it was built from."""

    base: str
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class Snapshot:
    """`entries` is the curated graph, by entry id; `base` is what the sources said."""

    id: str
    base: Base
    entries: dict[str, Entry]
    decisions: tuple[Decision, ...] = ()
    curated: Curated = field(default_factory=Curated)


def open_snapshot(workspace: Workspace, snapshot_id: str | None = None) -> Snapshot:
    """The snapshot in use, or an earlier one by its id. With no workspace, the starter lexicon."""
    log = read_log(workspace)
    if snapshot_id is not None:
        return _find(workspace, snapshot_id, log.decisions)
    if log.damage:
        more = f" `glossator curate check` lists {len(log.damage) - 1} more." if len(log.damage) > 1 else ""
        logging.getLogger("glossator").warning("%s The other decisions apply.%s", printable(log.damage[0]), more)
    snapshot = lay_over(current_base(workspace), log.decisions)
    if len(history.heads(log.decisions)) > 1:  # fresh from a merge, a state that no decision leads back to
        with contextlib.suppress(OSError):  # a workspace may be read-only
            pin(workspace, snapshot)
    return snapshot


def lay_over(base: Base, decisions: Sequence[Decision]) -> Snapshot:
    if not decisions:
        return Snapshot(base.id, base, base.entries)
    from kg.decisions.apply import apply

    entries, curated = apply(base, decisions)
    id = history.snapshot_id(base.id, history.fingerprint(decisions))
    return Snapshot(id, base, entries, tuple(decisions), curated)


def pin(workspace: Workspace, snapshot: Snapshot) -> None:
    """Keep a copy of a snapshot's decisions, so that its id still opens whatever becomes of the log."""
    path = _pinned(workspace) / f"{history.snapshot_id('', history.fingerprint(snapshot.decisions))}.jsonl"
    if snapshot.decisions and not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(as_lines(snapshot.decisions))


def stamp(workspace: Workspace) -> object:
    """A cheap value that changes whenever `open_snapshot` would give something new."""
    try:
        log = log_file(workspace).stat()
    except FileNotFoundError:
        return read_current(workspace), None
    return read_current(workspace), (log.st_ino, log.st_size, log.st_mtime_ns)


def built_bases(workspace: Workspace) -> list[Path]:
    """The folders of the bases that have been built, oldest first."""
    folders = (path for path in workspace.snapshots.glob("*") if re.fullmatch(r"[0-9a-f]{12}", path.name))
    return sorted(folders, key=lambda folder: folder.stat().st_mtime)


def _find(workspace: Workspace, id: str, decisions: Sequence[Decision]) -> Snapshot:
    def bases() -> Iterator[str]:
        yield from (folder.name for folder in built_bases(workspace))
        yield _starter_base().id

    pinned = [parse_log(path.read_bytes()).decisions for path in _pinned(workspace).glob("*.jsonl")]
    logs = {history.fingerprint(log): log for log in ((), decisions, *pinned)}
    states = list(history.states(decisions))
    for base in bases():
        for fingerprint, log in logs.items():
            if history.snapshot_id(base, fingerprint) == id:
                return lay_over(_open_base(workspace, base), log)
        for state in states:
            if history.snapshot_id(base, state.fingerprint) == id:
                return lay_over(_open_base(workspace, base), history.up_to(state.last, decisions))
    in_use = history.snapshot_id(current_base(workspace).id, history.fingerprint(decisions))
    raise GlossatorError(f"There is no snapshot {id!r:.40} here; the one in use is {in_use}.")


def _pinned(workspace: Workspace) -> Path:
    return workspace.snapshots / "decisions"


def _open_base(workspace: Workspace, id: str) -> Base:
    folder = workspace.snapshots / id
    return _starter_base() if not folder.is_dir() and id == _starter_base().id else read_base(folder)


def is_stale(workspace: Workspace) -> bool:
    """Whether the source list has changed since the last build."""
    current = read_current(workspace)
    return workspace.settings().sources != (current.sources if current else (STARTER,))


def current_base(workspace: Workspace) -> Base:
    if current := read_current(workspace):
        return _open_base(workspace, current.base)
    if is_stale(workspace):
        raise GlossatorError(f"The sources of {workspace.root} have not been built: run `glossator kg build`.")
    return _starter_base()


def read_current(workspace: Workspace) -> Current | None:
    path = workspace.snapshots / "current.json"
    try:
        return msgspec.json.decode(path.read_bytes(), type=Current)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise GlossatorError(f"{path} is damaged: run `glossator kg build`.") from error


def switch_to(workspace: Workspace, current: Current) -> None:
    with atomic_write(workspace.snapshots / "current.json") as file:
        file.write(msgspec.json.encode(current))


@functools.cache
def _starter_base() -> Base:
    from kg.merge import merge
    from kg.sources.starter import entries

    return new_base(merge([(STARTER, entries())]))
