"""`glossator kg export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from glossator.commands.options import OutputOption, WorkspaceOption, note, refuse_overwriting, split_commas
from workspace.errors import GlossatorError
from workspace.files import atomic_write, format_suffix, open_output
from workspace.folder import Workspace

SUFFIXES = {".ttl": "turtle", ".jsonld": "jsonld", ".json": "jsonld", ".nq": "nquads", ".csv": "csv", ".xlsx": "xlsx"}


def export(
    format: Annotated[
        Literal["turtle", "jsonld", "nquads", "csv", "xlsx"] | None,
        typer.Option(help="Default: by the output's name, else turtle."),
    ] = None,
    output: OutputOption = None,
    without: Annotated[list[str] | None, typer.Option(metavar="SOURCE", help="Leave this source out.")] = None,
    credits: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: OUTPUT.credits.txt.")] = None,
    snapshot: Annotated[str | None, typer.Option(metavar="ID", help="Default: the one in use.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the curated graph as RDF or a table, with its credits."""
    from kg import export
    from kg.snapshot import open_snapshot

    chosen = export.without(open_snapshot(Workspace.locate(workspace), snapshot), split_commas(without))
    is_file = output is not None and str(output) != "-" and (output.is_file() or not output.exists())
    if output and is_file:
        credits = credits or output.with_name(f"{output.name}.credits.txt")
    refuse_overwriting((), [output, credits], workspace)
    with open_output(output) as out:
        export.write_export(chosen, format or _format_of(output), out)
        if credits:
            with atomic_write(credits) as file:
                export.write_credits(chosen, file)
    note(f"The credits are in {credits}." if credits else "Add --credits FILE for the credits to share with this.")


def _format_of(output: Path | None) -> str:
    suffix = format_suffix(output)
    if suffix and suffix not in SUFFIXES:
        raise GlossatorError(f"No format ends in {suffix}: give --format, or end the name in {', '.join(SUFFIXES)}.")
    return SUFFIXES.get(suffix, "turtle")
