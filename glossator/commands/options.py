"""Options and output that commands share."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.globs import identity, is_glob, matches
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


def refuse_overwriting(
    inputs: Iterable[str | Path | None], outputs: Iterable[Path | None], workspace: Path | None = None
) -> None:
    """No output may take the place of an input, of another output, or of what a workspace keeps or is built from."""
    if not (written := list(filter(None, outputs))):
        return
    names = (matches(name) if isinstance(name, str) and is_glob(name) else [name] for name in inputs if name)
    read = [Path("/dev/stdin" if path == "-" else path) for paths in names for path in paths]
    taken = {identity(path) for path in read if path.is_file() or path.name != "stdin"}
    for path in written:
        if identity(path) in taken:
            raise GlossatorError(f"{path} is already an input or output of this command: write to another file.")
        taken.add(identity(path))
        for home in (Workspace.locate(workspace), *filter(_is_in_use, map(Workspace, path.resolve().parents))):
            if _is_kept(path, home):
                raise GlossatorError(f"The workspace {home.root} needs {path} as it is: write to another file.")


def _is_in_use(home: Workspace) -> bool:
    from kg.decisions.log import log_file

    return home.settings_file.is_file() or log_file(home).is_file()


def _is_kept(path: Path, home: Workspace) -> bool:
    from kg.decisions.log import log_file

    files = [home.settings_file, log_file(home), home.root / "tokens.json"]
    if path.is_file():
        folders = (home.downloads, home.snapshots, home.root / "studies", home.root / "corpora")
        if any(path.resolve().is_relative_to(folder.resolve()) for folder in folders):
            return True
        files += (home.root / source.location for source in home.settings().sources if source.location)
    return identity(path) in map(identity, files)
