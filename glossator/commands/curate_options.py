"""What the `glossator curate` commands share."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from glossator.commands.options import note
from workspace.folder import Workspace
from workspace.terminal import printable

if TYPE_CHECKING:
    from curation.curator import Curator
    from ontology.decisions import Change

Term = Annotated[str, typer.Argument(metavar="TERM")]
Posts = Annotated[list[str], typer.Argument(metavar="POSTS...", help="Files of posts, as for `enrich`.")]
Lang = Annotated[str | None, typer.Option(metavar="CODE", help="The term's language. Default: en.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the log.")]
Author = Annotated[
    str, typer.Option(metavar="NAME", envvar="GLOSSATOR_AUTHOR", help="Default: git's user.name, else the login.")
]
Sense = Annotated[str | None, typer.Option(metavar="NUMBER", help="One sense, by its number in `show`.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would change, and record nothing.")]
Sheet = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write a .csv or .xlsx sheet for `import`.")
]


def open_curator(workspace: Path | None, author: str = "") -> "Curator":
    from curation.curator import Curator

    return Curator(Workspace.locate(workspace), author)


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print(printable(line))


def record(curator: "Curator", changes: "Sequence[Change]", reason: str, *, dry_run: bool = False) -> None:
    """Record the changes, or only try them, and say what they do to the graph."""
    from curation.diff import summarise_terms
    from curation.wording import counted, describe_change

    before = curator.snapshot
    if dry_run:
        after = curator.preview(changes)
        decisions = list(after.decisions[len(before.decisions) :])
    else:
        decisions = curator.decide(changes, reason)
        after = curator.snapshot
    if not decisions:
        note("Nothing new to record.")
        return
    say(f"{'would' if dry_run else decision.id} {describe_change(decision)}" for decision in decisions)
    state = "Dry run: nothing was recorded" if dry_run else f"Snapshot {after.id}"
    note(f"{counted(len(decisions), 'decision')}; {summarise_terms(before, after)}. {state}.")
