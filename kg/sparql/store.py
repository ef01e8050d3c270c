"""The triple store on disk: written once for a base, and overlaid for each snapshot that has decisions."""

import itertools
import shutil
from pathlib import Path

from pyoxigraph import RdfFormat, Store, serialize

from kg.base import Base
from kg.snapshot import Snapshot
from workspace.errors import GlossatorError

STORE = "store.v1"  # the name carries the version of the mapping
OVERLAYS = "overlays.v1"

# The loader holds a whole batch in memory, at about a kilobyte a quad.
_BATCH = 200_000
# More than one, because another process may be a moment behind.
_OVERLAYS_KEPT = 3


def write_store(base: Base, folder: Path) -> None:
    from kg.sparql.dataset import all_quads

    store = Store(folder / STORE)
    quads = all_quads(Snapshot(base.id, base, base.entries))
    for first in quads:
        store.bulk_extend(itertools.chain([first], itertools.islice(quads, _BATCH)))
    store.flush()


def has_store(folder: Path) -> bool:
    try:
        return bool(Store.read_only(str(folder / STORE)).query("ASK { ?s ?p ?o }"))
    except (OSError, RuntimeError):
        return False


def store_folder(snapshot: Snapshot, base_folder: Path) -> Path:
    """Where to open the snapshot's store, read-only."""
    if not (base_folder / STORE).is_dir():
        raise GlossatorError(f"The snapshot in {base_folder} has no triple store: run `glossator kg build`.")
    if snapshot.id == snapshot.base.id:
        return base_folder / STORE
    overlay = base_folder / OVERLAYS / snapshot.id
    if not overlay.is_dir():
        _write_overlay(snapshot, base_folder / STORE, overlay)
    return overlay


def as_nquads(snapshot: Snapshot) -> bytes:
    """For a base that has no folder, whose store is held in memory."""
    from kg.sparql.dataset import all_quads

    return serialize(all_quads(snapshot), format=RdfFormat.N_QUADS) or b""


def _write_overlay(snapshot: Snapshot, original: Path, overlay: Path) -> None:
    """A backup shares the original's files through hard links, so an overlay costs only what changed."""
    from filelock import FileLock

    overlays = overlay.parent
    overlays.mkdir(exist_ok=True)
    with FileLock(overlays.with_suffix(".lock")):
        if overlay.is_dir():
            return
        for leftover in overlays.glob(".*"):
            shutil.rmtree(leftover)
        for stale in sorted(overlays.iterdir(), key=lambda path: -path.stat().st_mtime)[_OVERLAYS_KEPT - 1 :]:
            shutil.rmtree(stale.rename(overlays / ".stale"))
        Store.read_only(str(original)).backup(overlays / ".partial")
        _apply_changes(snapshot, Store(overlays / ".partial"))
        (overlays / ".partial").rename(overlay)


def _apply_changes(snapshot: Snapshot, store: Store) -> None:
    from kg.sparql.dataset import changes

    removed, added = changes(snapshot)
    for quad in removed:
        store.remove(quad)
    store.extend(added)
    store.flush()
