"""A lexicon as a table or a word list."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import cast, get_args

from ontology.identifiers import language_code
from ontology.labels import Frequency, parse_labels
from ontology.records import Entry, Form, Sense
from ontology.targets import parse_target
from workspace.errors import GlossatorError
from workspace.settings import Source
from workspace.tables import Table, as_text, open_table
from workspace.tables.guards import unguarded

# Each field, and the column names that plainly mean it.
FIELDS = {
    "term": ("term", "terms", "lemma", "word", "words", "ngram", "keyword", "keywords", "phrase", "concept", "text"),
    "definition": ("definition", "definitions", "meaning", "gloss", "description"),
    "labels": ("labels", "label"),
    "targets": ("targets", "target", "target group"),
    "forms": ("forms", "surface forms", "variants"),
    "lang": ("lang", "language"),
    "url": ("url", "link"),
    "pos": ("pos", "part of speech"),
    "frequency": ("frequency",),
    "example": ("example", "examples"),
}
LONGEST_TERM = 200

_POS = {"n": "noun", "v": "verb", "a": "adj", "adjective": "adj", "r": "adv", "av": "adv", "adverb": "adv"}


def read_table(path: Path, source: Source) -> Iterator[Entry]:
    """Rows that share a term are its senses. Every bad row is reported at once."""
    expected = [*source.columns.values(), *(name for names in FIELDS.values() for name in names)]
    problems = []
    with open_table(path, expect=expected, encoding=source.encoding) as table:
        columns = _columns(table, source)
        for row in table.rows:
            try:
                if row.problem:
                    raise ValueError(row.problem)
                yield _entry({field: _text(row.cells.get(column)) for field, column in columns.items()}, source)
            except ValueError as error:
                problems.append(f"row {row.number}: {error}")
    if problems:
        more = f" (and {len(problems) - 3} more rows)" if len(problems) > 3 else ""
        raise GlossatorError(f"{table.file.name}, {'. '.join(problems[:3])}{more}.")


def _columns(table: Table, source: Source) -> dict[str, str]:
    named = {field: table.require(name, f"--{field}-column") for field, name in source.columns.items() if name}
    found = {field: table.find(*names) for field, names in FIELDS.items() if field not in source.columns}
    columns = {field: column for field, column in found.items() if column and column not in named.values()} | named
    if "term" not in columns:
        raise GlossatorError(f"{table.file.name} has no column 'term'. {table.choices('--term-column')}")
    return columns


def _text(value: object) -> str:
    return ";".join(map(as_text, value)) if isinstance(value, list) else unguarded(as_text(value).strip())


def _entry(cells: dict[str, str], source: Source) -> Entry:
    def listed(field: str, separators: str = ";") -> list[str]:
        return [item.strip() for item in re.split(f"[{separators}]", cells.get(field, "")) if item.strip()]

    if not cells["term"]:
        raise ValueError("it has no term")
    if len(cells["term"]) > LONGEST_TERM:
        raise ValueError(f"its term is over {LONGEST_TERM} characters long")
    try:
        labels, qualifier = parse_labels([*source.labels, *listed("labels", ";,")])
    except ValueError as error:
        raise ValueError(f"{error}, or ignore the column with --labels-column ''") from error
    frequency, pos = cells.get("frequency", "").lower(), cells.get("pos", "").lower()
    sense = Sense(
        definition=cells.get("definition", ""),
        pos=_POS.get(pos, pos),
        labels=labels,
        qualifier=qualifier,
        targets=tuple(map(parse_target, listed("targets"))),
        forms=tuple(map(Form, listed("forms"))),
        examples=tuple(listed("example", "|")),
        # Other lexicons have counts under this name, which say nothing of a word's other senses.
        frequency=cast(Frequency, frequency if frequency in get_args(Frequency) else ""),
        url=cells.get("url", ""),
    )
    return Entry(cells["term"], language_code(cells.get("lang") or (*source.langs, "en")[0]), (sense,))
