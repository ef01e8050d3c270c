"""The corpora that the user has published to SPARQL: a file of N-Quads and a named graph each.

Every copy of their text, the stores that hold it included, is in one folder that git ignores.
"""

import re
import shutil
from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from kg.snapshot import Snapshot
from kg.sparql import store
from ontology.identifiers import PREFIX, digest
from workspace.errors import GlossatorError
from workspace.files import open_input, open_output
from workspace.folder import Workspace

SUFFIX = ".v1.nq.gz"

_STORES_KEPT = 2  # a request may pin an older base


def graph_of(name: str) -> NamedNode:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", name):
        raise GlossatorError(f"{name!r:.80} cannot name a corpus: use up to 64 small letters, digits and hyphens.")
    return NamedNode(f"{PREFIX}corpus:{name}")


def published(workspace: Workspace) -> dict[str, Path]:
    return {path.name.removesuffix(SUFFIX): path for path in sorted(_folder(workspace).glob(f"[!.]*{SUFFIX}"))}


def publish(workspace: Workspace, name: str, quads: Iterable[Quad]) -> None:
    """It takes the place of a corpus of that name, once it is whole."""
    workspace.create()
    folder = _folder(workspace)
    folder.mkdir(0o700, exist_ok=True)
    (folder / ".gitignore").write_text("*\n", encoding="utf-8")  # holds whatever the workspace's own file says
    with open_output(folder / f"{name}{SUFFIX}") as out:
        serialize(quads, out, RdfFormat.N_QUADS)
    with _lock(folder):
        shutil.rmtree(folder / store.STORES, ignore_errors=True)


def withdraw(workspace: Workspace, name: str) -> None:
    corpora = published(workspace)
    if name not in corpora:
        raise GlossatorError(f"No corpus {name!r:.80} is published. Published: {', '.join(corpora) or 'none'}.")
    with _lock(folder := _folder(workspace)):
        corpora[name].unlink(missing_ok=True)
        shutil.rmtree(folder / store.STORES, ignore_errors=True)


def stamp(workspace: Workspace) -> list[tuple[str, int, int]]:
    """A cheap value that changes with the corpora, and is empty if there are none."""
    stamps = []
    for path in published(workspace).values():
        with suppress(FileNotFoundError):  # just withdrawn
            found = path.stat()
            stamps.append((path.name, found.st_ino, found.st_mtime_ns))
    return stamps


def store_folder(workspace: Workspace, snapshot: Snapshot) -> Path | None:
    """Where to open the snapshot's store with the corpora in it, read-only. None if there are none."""
    if not published(workspace):
        return None
    with _lock(folder := _folder(workspace)):
        if not (stamps := stamp(workspace)):
            return None
        files = [folder / name for name, *_ in stamps]
        original = folder / store.STORES / f"{snapshot.base.id}-{digest(repr(stamps).encode())}" / store.BASE
        if not original.is_dir():
            for stale in store.oldest(original.parent.parent.glob("*"), _STORES_KEPT - 1):
                shutil.rmtree(stale, ignore_errors=True)
            original.parent.mkdir(parents=True, exist_ok=True)
            store.make(original, lambda partial: _load(snapshot, files, partial))
        return store.overlaid(snapshot, original)


def _load(snapshot: Snapshot, files: list[Path], folder: Path) -> None:
    target = store.copy_of(snapshot.base, folder)
    for path in files:
        try:
            with open_input(path) as file:
                store.fill(target, parse(file.stream, RdfFormat.N_QUADS))
        except (SyntaxError, GlossatorError) as error:
            name = path.name.removesuffix(SUFFIX)
            raise GlossatorError(f"The corpus {name} is damaged: publish it again, or withdraw it.") from error


def _folder(workspace: Workspace) -> Path:
    return workspace.root / "corpora"


def _lock(folder: Path) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(folder / ".lock")
