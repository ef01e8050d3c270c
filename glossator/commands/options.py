"""Options and output that commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from workspace.errors import GlossatorError
from workspace.terminal import printable

WorkspaceOption = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="DIR", help="Default: $GLOSSATOR_WORKSPACE, else ./glossator-workspace."),
]
LangOption = Annotated[
    list[str] | None, typer.Option("--lang", metavar="CODE", help="Language; repeat it or use commas for several.")
]
EncodingOption = Annotated[str | None, typer.Option(metavar="NAME", help="Text encoding, if not UTF-8.")]
OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write here; the file appears only when complete.")
]


def split_commas(values: list[str] | None) -> tuple[str, ...]:
    return tuple(item.strip() for value in values or () for item in value.split(",") if item.strip())


def note(message: str) -> None:
    """One line on standard error, which leaves standard output to the results."""
    print(printable(" ".join(message.splitlines())), file=sys.stderr)


def refuse_overwriting(inputs: Iterable[str | Path | None], outputs: Iterable[Path | None]) -> None:
    taken = {Path(path).resolve() for path in inputs if path and path != "-"}
    for path in filter(None, outputs):
        if path.resolve() in taken:
            raise GlossatorError(f"{path} is already an input or output of this command: write to another file.")
        taken.add(path.resolve())
