"""A base: the immutable result of one build, and how it is kept on disk."""

import functools
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ontology.identifiers import digest
from ontology.records import Concept, Credit, Entry
from workspace.errors import GlossatorError
from workspace.files import atomic_write

RECORDS_FILE = "base.v1.msgpack"  # the name carries the format version


class Contents(msgspec.Struct, frozen=True):
    credits: tuple[Credit, ...]
    entries: tuple[Entry, ...]
    concepts: tuple[Concept, ...]


@dataclass(frozen=True)
class Base:
    """Named by a hash of its contents. `folder` is None for the starter lexicon read with no workspace."""

    contents: Contents
    id: str
    folder: Path | None = None

    @functools.cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.id: entry for entry in self.contents.entries}


def new_base(contents: Contents) -> Base:
    return Base(contents, digest(msgspec.msgpack.encode(contents)))


def write_base(base: Base, folder: Path) -> None:
    with atomic_write(folder / RECORDS_FILE) as file:
        file.write(msgspec.msgpack.encode(base.contents))


def read_base(folder: Path) -> Base:
    try:
        return Base(msgspec.msgpack.decode((folder / RECORDS_FILE).read_bytes(), type=Contents), folder.name, folder)
    except (OSError, msgspec.DecodeError) as error:
        raise GlossatorError(f"Cannot read the snapshot in {folder} ({error}): run `glossator kg build`.") from error
