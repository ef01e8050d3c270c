"""Adding sources to a workspace's list, and removing them."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

from msgspec.structs import replace

from kg.sources import read_source
from kg.sources.reading import Reading, is_url
from ontology.identifiers import language_code
from ontology.labels import parse_labels
from ontology.records import Entry
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.settings import Source, write_sources

RESERVED = ("gsso", "dbpedia", "wiktionary", "starter", "curator")


def add_source(workspace: Workspace, source: Source, warn: Callable[[str], None]) -> tuple[Source, Source | None]:
    """Check a source and list it. Returns it as stored, and the source of that name which it replaced."""
    source = _checked(workspace, source)
    with workspace.lock("settings"):
        # A lexicon is quick to read, and a mistake in it is easiest to mend now.
        if source.kind == "lexicon" and not is_url(source.location):
            _try_lexicon(Reading(source, workspace, warn))
        listed = {other.name: other for other in workspace.settings().sources}
        source = replace(source, name=source.name or _free_name(source, listed))
        replaced = listed.get(source.name)
        write_sources(workspace.settings_file, list((listed | {source.name: source}).values()))
    return source, replaced


def remove_source(workspace: Workspace, name: str) -> None:
    with workspace.lock("settings"):
        sources = workspace.settings().sources
        kept = [source for source in sources if source.name != name]
        if len(kept) == len(sources):
            names = ", ".join(source.name for source in sources) or "none"
            raise GlossatorError(f"There is no source {name!r}; the sources are: {names}.")
        write_sources(workspace.settings_file, kept)


def _try_lexicon(reading: Reading) -> None:
    entries = [record for record in read_source(reading) if isinstance(record, Entry)]
    if not entries:
        raise GlossatorError(f"{reading.source.location} holds no terms.")
    langs = ", ".join(sorted({entry.lang for entry in entries}))
    assumed = " (name another language with --lang)" if langs == "en" and not reading.source.langs else ""
    defined = sum(bool(entry.senses[0].definition) for entry in entries)
    reading.warn(f"Read {len(entries):,} senses in {langs}{assumed}; {defined:,} have a definition.")


def _checked(workspace: Workspace, source: Source) -> Source:
    if source.name and not re.fullmatch(r"\w[\w.-]*", source.name):
        raise GlossatorError("A source's name may hold only letters, digits, dots, hyphens and underscores.")
    if source.name in RESERVED and source.name != source.kind:
        raise GlossatorError(f"The name {source.name!r} is reserved: choose another --name.")
    if source.kind == "lexicon" and not source.location:
        raise GlossatorError("A lexicon needs a file or URL: glossator kg add lexicon FILE.")
    if source.kind != "lexicon" and (source.labels or source.columns):
        raise GlossatorError("--label and the column options are for lexicons only.")
    if source.kind == "starter" and (source.location or source.name not in ("", "starter")):
        raise GlossatorError("The starter lexicon takes no location or name.")
    try:
        parse_labels(source.labels)
        source = replace(source, langs=tuple(map(language_code, source.langs)))
    except ValueError as error:
        raise GlossatorError(f"{error}.") from error
    if not source.location or is_url(source.location):
        return source
    if source.kind == "dbpedia":
        raise GlossatorError("DBpedia is read from a SPARQL endpoint: give its URL, or nothing for the public one.")
    path = Path(source.location).expanduser().resolve()
    if not path.is_file():
        raise GlossatorError(f"There is no file {source.location}.")
    # A file in or beside the workspace is named relative to it, so that the two can move together.
    root = workspace.root.resolve()
    nearby = path.is_relative_to(root.parent) and root.parent != Path(root.anchor)
    return replace(source, location=os.path.relpath(path, root) if nearby else str(path))


def _free_name(source: Source, listed: dict[str, Source]) -> str:
    """Adding a file again updates its source; another file never takes that source's place."""
    stem = Path(urlsplit(source.location).path if is_url(source.location) else source.location).name.split(".")[0]
    name = source.kind if source.kind != "lexicon" else re.sub(r"[^\w-]+", "-", stem).strip("-").lower() or "lexicon"
    if source.kind != "lexicon":
        return name
    same = next((other.name for other in listed.values() if other.location == source.location), None)
    names = (name if number == 1 else f"{name}-{number}" for number in range(1, len(listed) + 3))
    return same or next(free for free in names if free not in listed and free not in RESERVED)
