"""The triple store on disk: written once for a base, and overlaid for each snapshot that has decisions.

A store is some fifty times the size of its base, so only the newest are kept. Any other is made again when asked for.
"""

import itertools
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, Store, serialize

from kg.base import Base
from kg.snapshot import Snapshot, open_snapshot
from workspace.errors import GlossatorError
from workspace.folder import Workspace

STORES = "stores.v1"  # the name carries the version of the mapping
BASE = "base"

# The loader holds a whole batch in memory, at about a kilobyte a quad.
_BATCH = 200_000
_CHANGES_AT_ONCE = 2000
# More than one of each, because a running server may be a moment behind.
_BASES_KEPT = 2
_OVERLAYS_KEPT = 3


def write_store(base: Base, folder: Path) -> None:
    make(folder / STORES / BASE, lambda partial: _load(base, Store(partial)))
    for stale in oldest(folder.parent.glob(f"*/{STORES}/{BASE}"), _BASES_KEPT):
        _remove(stale.parent.glob("[!.]*"))


def has_store(folder: Path) -> bool:
    try:
        return bool(Store.read_only(str(folder / STORES / BASE)).query("ASK { ?s ?p ?o }"))
    except (OSError, RuntimeError):
        return False


def store_folder(snapshot: Snapshot, base_folder: Path) -> Path:
    """Where to open the snapshot's store, read-only."""
    return overlaid(snapshot, _original(snapshot.base, base_folder))


def copy_of(base: Base, folder: Path) -> Store:
    """A new store that starts as the base's, and may be written to."""
    if base.folder:
        Store.read_only(str(_original(base, base.folder))).backup(folder)
    store = Store(folder)
    if not base.folder:
        _load(base, store)
    return store


def overlaid(snapshot: Snapshot, original: Path) -> Path:
    """The snapshot's store, given one that holds its base."""
    if snapshot.id == snapshot.base.id:
        return original
    overlay = original.with_name(snapshot.id)
    if not overlay.is_dir():
        make(overlay, lambda partial: _overlay(snapshot, original, partial))
        _remove(oldest(set(original.parent.glob("[!.]*")) - {original, overlay}, _OVERLAYS_KEPT - 1))
    return overlay


def as_nquads(snapshot: Snapshot) -> bytes:
    """For a base that has no folder, whose store is held in memory."""
    from kg.sparql.dataset import all_quads

    return serialize(all_quads(snapshot), format=RdfFormat.N_QUADS) or b""


def _original(base: Base, base_folder: Path) -> Path:
    original = base_folder / STORES / BASE
    make(original, lambda partial: _load(base, Store(partial)))
    return original


def _load(base: Base, store: Store) -> None:
    from kg.sparql.dataset import all_quads

    fill(store, all_quads(Snapshot(base.id, base, base.entries)))


def fill(store: Store, quads: Iterator[Quad]) -> None:
    for first in quads:
        store.bulk_extend(itertools.chain([first], itertools.islice(quads, _BATCH)))
    store.flush()
    store.optimize()  # or each overlay would merge the batches itself, into files of its own


def _overlay(snapshot: Snapshot, original: Path, folder: Path) -> None:
    """A backup shares the original's files through hard links, so an overlay costs only what changed."""
    from kg.sparql.dataset import changes

    earlier, start = _nearest(snapshot, original)
    removed, added = changes(earlier, snapshot)
    Store.read_only(str(start)).backup(folder)
    store = Store(folder)
    for verb, quads in (("DELETE", removed), ("INSERT", added)):
        for first in range(0, len(quads), _CHANGES_AT_ONCE):
            store.update(f"{verb} DATA {{ {' '.join(quads[first : first + _CHANGES_AT_ONCE])} }}")
    store.flush()


def _nearest(snapshot: Snapshot, original: Path) -> tuple[Snapshot, Path]:
    """The newest overlay that this snapshot only adds decisions to, so that a large decision is applied once."""
    base, decided = snapshot.base, {decision.id for decision in snapshot.decisions}
    overlays = sorted(set(original.parent.glob("[!.]*")) - {original}, key=lambda folder: folder.stat().st_mtime)
    if overlays and base.folder:
        with suppress(GlossatorError):  # the log no longer leads to it
            earlier = open_snapshot(Workspace(base.folder.parent.parent), overlays[-1].name)
            if earlier.base.id == base.id and all(decision.id in decided for decision in earlier.decisions):
                return earlier, overlays[-1]
    return Snapshot(base.id, base, base.entries), original


def make(folder: Path, write: Callable[[Path], None]) -> None:
    """If it is not there. It appears whole and closed, since a store cannot be read beside its writer."""
    if folder.is_dir():
        return
    folder.parent.mkdir(exist_ok=True)
    with _lock(folder):
        if not folder.is_dir():
            partial = folder.with_name(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            write(partial)
            partial.rename(folder)


def _remove(folders: Iterable[Path]) -> None:
    for folder in list(folders):
        with _lock(folder), suppress(FileNotFoundError):
            partial = folder.with_name(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            shutil.rmtree(folder.rename(partial), ignore_errors=True)


def oldest(folders: Iterable[Path], kept: int) -> list[Path]:
    times = {}
    for folder in folders:
        with suppress(FileNotFoundError):  # another process has just removed it
            times[folder] = folder.stat().st_mtime
    return sorted(times, key=times.__getitem__)[:-kept]


def _lock(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(folder.with_name(".lock"))
