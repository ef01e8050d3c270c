"""The workspace's settings file: the source list and the limits."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from workspace.errors import GlossatorError
from workspace.files import atomic_write

FORMAT = 1

Positive = Annotated[int, msgspec.Meta(gt=0)]
Origin = Annotated[str, msgspec.Meta(pattern=r"^[A-Za-z][\w+.-]*://[^/\s*]+/?$")]
SourceKind = Literal["gsso", "dbpedia", "wiktionary", "lexicon", "starter"]


class Source(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Where entries come from. With no `location`, the live service."""

    name: str
    kind: SourceKind
    location: str = ""
    langs: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    columns: dict[str, str] = {}
    license: str = ""
    encoding: str = ""


class Limits(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    post_characters: Positive = 100_000
    request_posts: Positive = 10_000
    request_bytes: Positive = 16_000_000
    agreement_seconds: Annotated[float, msgspec.Meta(gt=0)] = 30
    agreement_cells: Positive = 50_000_000
    sparql_query_bytes: Positive = 100_000
    sparql_seconds: Annotated[float, msgspec.Meta(gt=0)] = 10
    sparql_memory_bytes: Positive = 1_000_000_000
    sparql_rows: Positive = 100_000


STARTER = Source(name="starter", kind="starter")


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int = FORMAT
    contact: str = ""  # an address for the User-Agent, which Wikimedia asks for
    sources: tuple[Source, ...] = (STARTER,)
    limits: Limits = Limits()
    allowed_origins: tuple[Origin, ...] = ()  # sites whose pages may call the server


def read_settings(path: Path) -> Settings:
    try:
        stored = tomllib.loads(_text(path))
        if stored.get("format", FORMAT) != FORMAT:
            raise ValueError(f"it has format {stored['format']!r} and this release reads {FORMAT}; upgrade Glossator")
        return msgspec.convert(stored, Settings)
    except (ValueError, RecursionError) as error:
        raise GlossatorError(f"Cannot use {path}: {error}.") from error


def write_sources(path: Path, sources: Sequence[Source]) -> None:
    """Replace the source list, keeping the user's other settings and comments."""
    import tomlkit

    document = tomlkit.parse(_text(path))
    document["format"] = FORMAT
    document["sources"] = msgspec.to_builtins(list(sources))
    with atomic_write(path) as file:
        file.write(tomlkit.dumps(document).encode())


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig") if path.exists() else ""
