"""A wiktextract file of any size, streamed."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import msgspec

from kg.sources.wiktionary.entries import to_entries, wanted_words
from kg.sources.wiktionary.records import Record
from ontology.records import Entry
from workspace.errors import GlossatorError, LimitError
from workspace.files import open_input
from workspace.progress import progress
from workspace.tables.delimited import LONGEST_RECORD

Shape = TypeVar("Shape", bound=Record)


def read_extract(path: Path, langs: Sequence[str]) -> Iterator[Entry]:
    # Two passes, because a word's plain senses may stand far from the sense that makes us want it.
    wanted = wanted_words(records(path, langs, "Choosing words"))
    return to_entries(records(path, langs, "Reading their senses"), wanted)


def records(path: Path, langs: Sequence[str], task: str = "Reading") -> Iterator[Record]:
    return records_as(Record, path, langs, task)


def records_as(shape: type[Shape], path: Path, langs: Sequence[str], task: str) -> Iterator[Shape]:
    """`shape` says which of a record's fields to decode."""
    decoder = msgspec.json.Decoder(shape)
    with open_input(path) as file, progress(f"Wiktionary: {task}", file.size) as report:
        for number, line in enumerate(iter(lambda: file.stream.readline(LONGEST_RECORD + 1), b""), 1):
            if len(line) > LONGEST_RECORD:
                raise LimitError(f"{path}, line {number}: it is over the limit of {LONGEST_RECORD:,} bytes a record.")
            if number % 10_000 == 0:
                report(file.position())
            if line.isspace():
                continue
            try:
                record = decoder.decode(line.removeprefix(b"\xef\xbb\xbf"))
            except (ValueError, RecursionError) as error:
                fix = "it should hold wiktextract's JSON, one record a line"
                raise GlossatorError(f"{path}, line {number}: {error}; {fix}.") from error
            if record.lang_code in langs:
                yield record
