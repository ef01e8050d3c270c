"""`glossator curate`: reading the log, and going back."""

from typing import Annotated, Literal

import typer

from glossator.commands.curate_options import Author, Lang, Reason, Term, open_curator, say
from glossator.commands.enrich import IdColumnOption, InputFormatOption, TextColumnOption
from glossator.commands.options import EncodingOption, LangOption, WorkspaceOption, note, split_commas
from workspace.errors import GlossatorError
from workspace.folder import Workspace

app = typer.Typer()

Format = Annotated[Literal["text", "jsonl"], typer.Option()]


@app.command()
def undo(
    ids: Annotated[list[str] | None, typer.Argument(metavar="[ID...]", help="Default: your last command's.")] = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Take decisions back, by recording another."""
    from curation.wording import describe_change

    curator = open_curator(workspace, author)
    say(f"Undid {decision.id} {describe_change(decision)}" for decision in curator.undo(ids or (), reason))
    note(f"Snapshot {curator.snapshot.id}.")


@app.command()
def log(
    term: Annotated[str, typer.Argument(metavar="[TERM]", help="Only the decisions about this term.")] = "",
    lang: Lang = None,
    format: Format = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """List the decisions, oldest first."""
    from curation.explain import decisions_about
    from curation.wording import describe_decision
    from kg.decisions.history import undone
    from ontology.posts import to_json

    snapshot = open_curator(workspace).snapshot
    decisions, undos = decisions_about(snapshot, term, lang) if term else snapshot.decisions, undone(snapshot.decisions)
    if format == "jsonl":
        print(*(to_json(decision).decode() + "\n" for decision in decisions), sep="", end="")
    elif decisions:
        say(describe_decision(decision, undos.get(decision.id)) for decision in decisions)
    else:
        note("No decisions.")


@app.command()
def show(
    term: Term,
    text: Annotated[str | None, typer.Option(help="A post, to see how the term is read there.")] = None,
    lang: Lang = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Explain why a term appears or does not, and number its senses."""
    from curation.explain import explain

    curator = open_curator(workspace)
    say(explain(curator.workspace, curator.snapshot, term, lang, text))


@app.command()
def check(workspace: WorkspaceOption = None) -> None:
    """Report damaged lines of the log, and decisions whose subject has changed or gone. Fails if there are any."""
    from curation.wording import counted, describe_decision
    from kg.decisions.log import read_log
    from kg.snapshot import current_base, lay_over

    folder = Workspace.locate(workspace)
    decisions, damage = read_log(folder)
    notices = lay_over(current_base(folder), decisions).curated.notices
    say(damage)
    say(f"{describe_decision(notice.decision)}\n{'':14}Problem: {notice.problem}" for notice in notices)
    if damage or notices:
        fix = "Mend each line; make each decision again if it still holds, or undo it"
        raise GlossatorError(f"{counted(len(damage) + len(notices), 'problem')}. {fix}.")
    note(f"{counted(len(decisions), 'decision')}, and no problem.")


@app.command()
def snapshots(workspace: WorkspaceOption = None) -> None:
    """List the snapshots that `diff` and `restore` can name. * is the one in use."""
    from curation.restore import earlier_snapshots

    curator = open_curator(workspace)
    listed = earlier_snapshots(curator.workspace, curator.snapshot)
    say(f"{'*' if id == curator.snapshot.id else ' '} {id}  {what}" for id, what in listed)


@app.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD", help="A snapshot's id.")],
    new: Annotated[str | None, typer.Argument(metavar="[NEW]", help="Default: the one in use.")] = None,
    posts: Annotated[list[str] | None, typer.Option(metavar="FILE", help="List the posts that would change.")] = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    format: Format = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Compare two snapshots."""
    from itertools import chain

    from curation.diff import PostChange, TermChange, changed_posts, changed_terms, describe_difference, summarise_terms
    from curation.wording import counted
    from kg.snapshot import open_snapshot
    from ontology.posts import to_json

    folder = Workspace.locate(workspace)
    before, after = open_snapshot(folder, old), open_snapshot(folder, new)
    in_posts = iter(list[PostChange]())
    if posts:
        from enrich.batch import Layout, read_files

        read = read_files(posts, Layout(text_column, id_column, input_format, encoding))
        in_posts = changed_posts(folder, before, after, read, split_commas(lang))
    changed = 0
    for difference in chain[TermChange | PostChange](changed_terms(before, after), in_posts):
        changed += isinstance(difference, PostChange)
        if format == "jsonl":
            print(to_json(difference).decode())
        else:
            say(describe_difference(difference))
    also = f"; {counted(changed, 'post')} changed" if posts else ""
    note(f"From {before.id} to {after.id}: {summarise_terms(before, after)}{also}.")


@app.command()
def restore(
    snapshot: Annotated[str, typer.Argument(metavar="ID")],
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Go back to the graph of an earlier snapshot. The log keeps everything."""
    from curation.diff import summarise_terms
    from curation.restore import restore

    curator = open_curator(workspace, author)
    before, after = curator.snapshot, restore(curator, snapshot, reason)
    note(f"Snapshot {after.id} has the graph of {snapshot}: {summarise_terms(before, after)}.")
    note(f"To return: glossator curate restore {before.id}")
