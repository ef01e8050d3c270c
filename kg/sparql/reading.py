"""Answers as people read them, in a terminal or on the query page."""

from typing import NamedTuple

import msgspec

from kg.sparql.messages import Answer
from ontology.rdf_prefixes import PREFIXES


class Grid(NamedTuple):
    columns: list[str]
    rows: list[list[str]]


def as_grid(answer: Answer) -> Grid:
    """From the `json` format. IRIs are shortened by the known prefixes."""
    result = msgspec.json.decode(answer.body)
    if "boolean" in result:
        return Grid(["answer"], [["yes" if result["boolean"] else "no"]])
    columns = result["head"]["vars"]
    return Grid(columns, [[_cell(row.get(column)) for column in columns] for row in result["results"]["bindings"]])


def _cell(term: dict[str, object] | None) -> str:
    text = str(term["value"]) if term else ""
    if term and term["type"] == "uri":
        for prefix, namespace in PREFIXES.items():
            if text.startswith(namespace):
                return f"{prefix}:{text.removeprefix(namespace)}"
    return text
