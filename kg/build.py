"""Building a new base beside the one in use, then switching to it."""

import shutil
from collections.abc import Callable

from kg.base import Base, new_base, read_base, write_base
from kg.merge import merge
from kg.snapshot import Current, switch_to
from kg.sources import read_source
from kg.sources.reading import Reading
from kg.sparql.store import has_store, write_store
from workspace.errors import GlossatorError
from workspace.folder import Workspace


def build(workspace: Workspace, warn: Callable[[str], None], *, refresh: bool = False) -> Base:
    """Any failure leaves the last snapshot in use."""
    with workspace.lock("build"):
        sources = workspace.settings().sources
        base = new_base(merge((source, read_source(Reading(source, workspace, warn, refresh))) for source in sources))
        folder = workspace.snapshots / base.id
        if not _is_whole(workspace, base):
            partial = workspace.snapshots / ".building"
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir(parents=True)
            try:
                write_base(base, partial)
                write_store(base, partial)
                shutil.rmtree(folder, ignore_errors=True)
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
        switch_to(workspace, Current(base.id, sources))
    return Base(base.contents, base.id, folder)


def _is_whole(workspace: Workspace, base: Base) -> bool:
    folder = workspace.snapshots / base.id
    try:
        return read_base(folder).contents == base.contents and has_store(folder)
    except GlossatorError:
        return False
