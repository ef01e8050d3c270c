"""`glossator kg publish`, `withdraw` and `corpora`."""

from typing import Annotated

import typer

from glossator.commands.options import WorkspaceOption, note
from workspace.folder import Workspace
from workspace.globs import expand

NameArgument = Annotated[str, typer.Argument(help="The corpus's name: small letters, digits and hyphens.")]


def publish(
    name: NameArgument,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Enriched posts in JSONL; - reads a pipe.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Let SPARQL queries read these posts, as Web Annotations. Anyone who can query will see their text."""
    from enrich.corpora import publish
    from kg.snapshot import open_snapshot
    from kg.sparql.corpora import graph_of, store_folder

    home = Workspace.locate(workspace)
    snapshot = open_snapshot(home)
    counts = publish(home, name, expand(files))
    store_folder(home, snapshot)  # now, so that the first query need not wait
    note(f"Published {counts['posts']:,} posts with {counts['mentions']:,} mentions as the graph {graph_of(name)}.")
    if counts["refused"]:
        note(f"Left out {counts['refused']:,} posts that have an `error`.")


def withdraw(name: NameArgument, workspace: WorkspaceOption = None) -> None:
    """Take a published corpus out of SPARQL, and delete the workspace's copies of it."""
    from kg.sparql.corpora import withdraw

    withdraw(Workspace.locate(workspace), name)
    note(f"Withdrew {name}.")


def corpora(workspace: WorkspaceOption = None) -> None:
    """List the corpora that SPARQL queries can read, and their graphs."""
    from kg.sparql.corpora import graph_of, published

    names = published(Workspace.locate(workspace))
    for name in names:
        print(f"{name}\t{graph_of(name).value}")
    if not names:
        note("No corpus is published.")
