"""Answering one query from an open store. Only the worker process runs this: a query can crash it or never end."""

import csv
import io
import itertools
import re
import secrets
from collections import defaultdict
from typing import Any

from pyoxigraph import (
    Literal,
    NamedNode,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    RdfFormat,
    Store,
    parse_query_results,
    serialize,
)

from kg.sparql.messages import GRAPH_FORMATS, READ_ONLY, RESULT_FORMATS, Answer, FormatError, Query, StoppedError
from ontology.rdf_prefixes import PREFIXES
from workspace.errors import GlossatorError
from workspace.tables.writer import safe_cell

_SERVICE = re.compile("service", re.IGNORECASE | re.ASCII)
_UPDATE = re.compile(r"(?:^|>)[ \t]*(INSERT|DELETE|LOAD|CLEAR|DROP|CREATE|COPY|MOVE|ADD|WITH)\s", re.I | re.M)
_ESCAPED_LETTER = re.compile(r"\\(?:u|U0000)00([46][1-9a-fA-F]|[57][0-9aA])")
_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")


def evaluate(store: Store, query: Query, most_rows: int) -> Answer:
    _refuse_service(query.text)
    try:
        result = store.query(query.text, prefixes=PREFIXES, **_dataset(query))
    except SyntaxError as error:
        raise GlossatorError(_explain(query.text, error)) from error
    if isinstance(result, QueryTriples):
        format = _choose(query, GRAPH_FORMATS, "CONSTRUCT or DESCRIBE")
        return Answer(format, _write_graph(result, format, most_rows))
    format = _choose(query, RESULT_FORMATS, "SELECT or ASK")
    if isinstance(result, QueryBoolean):
        return Answer(format, result.serialize(format=QueryResultsFormat.from_extension(format)) or b"")
    return Answer(format, _write_solutions(result, format, most_rows))


def _refuse_service(text: str) -> None:
    """Oxigraph would follow SERVICE, and only its own parser can tell the keyword from the same letters elsewhere.

    So parse a copy with every "service" respelt: a name or a string survives that, and the keyword does not. The new
    spelling is random, so that a query cannot declare a prefix that gives it a meaning.
    """
    unescaped = _ESCAPED_LETTER.sub(lambda found: chr(int(found[1], 16)), text)
    if not _SERVICE.search(unescaped):
        return
    spellings: dict[str, str] = defaultdict(lambda: "".join(secrets.choice("ghjkqvwxyz") for _ in "service"))
    try:
        Store().query(_SERVICE.sub(lambda found: spellings[found[0]], unescaped), prefixes=PREFIXES)
    except SyntaxError as error:
        otherwise = _explain(text, error)
        raise GlossatorError(f"SERVICE is refused: queries fetch nothing. If you used none: {otherwise}") from error


def _explain(text: str, error: SyntaxError) -> str:
    if _UPDATE.search(text):
        return READ_ONLY
    return f"The query is not valid SPARQL: {' '.join(str(error).split())[:200]}."


def _dataset(query: Query) -> dict[str, Any]:
    if not (query.default_graphs or query.named_graphs):
        return {}
    try:
        default, named = ([NamedNode(iri) for iri in iris] for iris in (query.default_graphs, query.named_graphs))
    except ValueError as error:
        raise GlossatorError(f"A graph is named by an IRI, such as {PREFIXES['source']}starter: {error}.") from error
    return {"default_graph": default, "named_graphs": named}


def _choose(query: Query, offered: dict[str, str], kind: str) -> str:
    for format in query.formats:
        if format in offered:
            return format
    choices = ", ".join(f"{name} ({media_type})" for name, media_type in offered.items())
    raise FormatError(f"The result of a {kind} query comes only as {choices}.")


def _too_many(most_rows: int) -> StoppedError:
    return StoppedError(f"The result has over {most_rows:,} rows (limits.sparql_rows): page it with LIMIT and OFFSET.")


def _write_graph(result: QueryTriples, format: str, most_rows: int) -> bytes:
    if format == "ntriples":
        result.serialize(lines := _Lines(most_rows, header=0), RdfFormat.N_TRIPLES)
        return lines.getvalue()
    triples = list(itertools.islice(result, most_rows + 1))
    if len(triples) > most_rows:
        raise _too_many(most_rows)
    return serialize(triples, format=RdfFormat.from_media_type(GRAPH_FORMATS[format]), prefixes=PREFIXES) or b""


class _Lines(io.BytesIO):
    """Stops the writer, and so the query, once it has been given too many rows."""

    def __init__(self, most_rows: int, header: int) -> None:
        super().__init__()
        self._most_rows, self._rows = most_rows, -header

    def write(self, content: Any) -> int:
        self._rows += content.count(b"\n")
        if self._rows > self._most_rows:
            raise _too_many(self._most_rows)
        return super().write(content)


def _write_solutions(result: QuerySolutions, format: str, most_rows: int) -> bytes:
    # TSV loses nothing and has a line to a row, so rows can be counted without making a Python object of each.
    lines = _Lines(most_rows, header=1)
    result.serialize(lines, QueryResultsFormat.TSV)
    if format == "tsv":
        return lines.getvalue()
    solutions = parse_query_results(lines.getvalue(), QueryResultsFormat.TSV)
    if format == "csv" and isinstance(solutions, QuerySolutions):
        return _write_csv(solutions)
    return solutions.serialize(format=QueryResultsFormat.from_extension(format)) or b""


def _write_csv(solutions: QuerySolutions) -> bytes:
    """The standard's CSV, except that text which a spreadsheet would run is guarded."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(variable.value for variable in solutions.variables)
    for solution in solutions:
        cells = (term.value if isinstance(term, Literal | NamedNode) else str(term or "") for term in solution)
        writer.writerow(cell if _NUMBER.fullmatch(cell) else safe_cell(cell) for cell in cells)
    return out.getvalue().encode()
