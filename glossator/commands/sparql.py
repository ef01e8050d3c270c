"""`glossator sparql`."""

import os
import re
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands.options import OutputOption, WorkspaceOption, refuse_overwriting
from workspace.errors import GlossatorError
from workspace.files import format_suffix, open_input, open_output
from workspace.folder import Workspace
from workspace.terminal import printable

if TYPE_CHECKING:
    from kg.sparql.messages import Answer

Format = Literal["table", "json", "xml", "csv", "tsv", "turtle", "ntriples", "jsonld", "rdfxml"]


def sparql(
    query: Annotated[str, typer.Argument(help="The query, a file that holds it, or - for standard input.")],
    format: Annotated[
        Format | None, typer.Option(help="Default: by the output's name, else table on a terminal, json or turtle.")
    ] = None,
    output: OutputOption = None,
    snapshot: Annotated[str | None, typer.Option(metavar="ID", help="Default: the one in use.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Ask the graph a read-only SPARQL query. Common prefixes are already declared."""
    from kg.snapshot import open_snapshot
    from kg.sparql.engine import Engine
    from kg.sparql.messages import Query, formats_named

    refuse_overwriting([query] if _names_a_file(query) else (), [output], workspace)
    home = Workspace.locate(workspace)
    limits = home.settings().limits
    to_terminal = output is None and sys.stdout.isatty()
    as_table = format == "table" or (format is None and to_terminal)
    name = format or format_suffix(output)[1:]
    if name and not format and not formats_named(name):
        raise GlossatorError(f"No format ends in .{name}: give --format, or a name such as result.csv or result.ttl.")
    asked = Query(_read(query, limits.sparql_query_bytes), formats_named(name) or ("json", "turtle"))
    with closing(Engine(limits, home)) as engine:
        answer = engine.ask(open_snapshot(home, snapshot), asked)
    body = _table(answer) if as_table and answer.format == "json" else answer.body
    with open_output(output) as out:
        out.write(printable(body.decode()).encode() if to_terminal else body)
        out.write(b"" if body.endswith(b"\n") else b"\n")


def _names_a_file(query: str) -> bool:
    """Every query has a brace or begins with a keyword and a space; anything else names a file."""
    return not re.search(r"[{<]|describe\s|select\s", query, re.IGNORECASE) or os.path.isfile(query)  # noqa: PTH113


def _read(query: str, most_bytes: int) -> str:
    content = os.fsencode(query)
    if _names_a_file(query):
        with open_input(query) as file:
            content = file.stream.read(most_bytes + 4)
    try:
        return content.decode("utf-8-sig", "strict" if len(content) <= most_bytes else "replace")
    except UnicodeDecodeError as error:
        raise GlossatorError("The query is not UTF-8 text: save it as UTF-8.") from error


def _table(answer: "Answer") -> bytes:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from kg.sparql.reading import as_grid

    grid = as_grid(answer)
    table = Table(*(Column(Text(name), overflow="fold") for name in grid.columns))
    for row in grid.rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(color_system=None)
    with console.capture() as captured:
        console.print(table)
    return captured.get().encode()
