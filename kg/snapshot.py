"""Snapshots: which base is in use, and opening it."""

import functools
import re
from dataclasses import dataclass

import msgspec

from kg.base import Base, new_base, read_base
from ontology.records import Entry
from workspace.errors import GlossatorError
from workspace.files import atomic_write
from workspace.folder import Workspace
from workspace.settings import STARTER, Source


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


def open_snapshot(workspace: Workspace, snapshot_id: str | None = None) -> Snapshot:
    """The snapshot in use, or an earlier one by its id. With no workspace, the starter lexicon."""
    if snapshot_id and re.fullmatch(r"[0-9a-f]{12}", snapshot_id) and (workspace.snapshots / snapshot_id).is_dir():
        base = read_base(workspace.snapshots / snapshot_id)
    else:
        base = current_base(workspace)
    if snapshot_id not in (None, base.id):
        raise GlossatorError(f"There is no snapshot {snapshot_id!r:.40} here; the one in use is {base.id}.")
    return Snapshot(base.id, base, base.entries)


def stamp(workspace: Workspace) -> object:
    """A cheap value that changes whenever `open_snapshot` would give something new."""
    return read_current(workspace)


def is_stale(workspace: Workspace) -> bool:
    """Whether the source list has changed since the last build."""
    current = read_current(workspace)
    return workspace.settings().sources != (current.sources if current else (STARTER,))


def current_base(workspace: Workspace) -> Base:
    if current := read_current(workspace):
        return read_base(workspace.snapshots / current.base)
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
