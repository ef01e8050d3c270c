"""The `glossator study` commands that design, run and report a study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands.enrich import IdColumnOption, InputFormatOption, TextColumnOption
from glossator.commands.options import (
    EncodingOption,
    LangOption,
    OutputOption,
    WorkspaceOption,
    note,
    refuse_overwriting,
    split_commas,
)
from glossator.commands.study import ReportFormat, TableOption
from workspace.errors import GlossatorError
from workspace.files import open_output
from workspace.folder import Workspace
from workspace.terminal import printable

if TYPE_CHECKING:
    from study.collect.store import Study
    from study.design.folder import StudyFolder

app = typer.Typer()

Name = Annotated[str, typer.Argument(metavar="NAME", help="The study's name.")]
Who = Annotated[str, typer.Argument(metavar="WHO", help="A Prolific id, a pseudonym or a reference number.")]
Simulated = Annotated[bool, typer.Option("--simulated", help="Use the dry run that `simulate` made.")]
Change = Annotated[float | None, typer.Option(metavar="ALPHA", help="A change to find. Default: the design's.")]
PublicUrl = Annotated[str, typer.Option(metavar="URL", help="The address at which annotators reach the server.")]
Context = Annotated[str | None, typer.Option(metavar="NAME", help="Context to show: text, or another post's id.")]

_LOCAL = "http://127.0.0.1:8000"


@app.command()
def new(
    name: Name,
    template: Annotated[
        str,
        typer.Option(
            metavar="NAME_OR_FILE", help="gender-sexuality, hate-offensive-neither, hate-targets or extreme-narratives."
        ),
    ],
    posts: Annotated[str, typer.Option(metavar="FILE", help="The posts to label.")],
    design: Annotated[
        Literal["controlled", "paper", "single"],
        typer.Option(help="Two phases with a control arm, two phases without, or one phase with two arms."),
    ] = "controlled",
    change: Change = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    parent_column: Context = None,
    thread_column: Context = None,
    lang: LangOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a study's design file, and say what it can detect."""
    from enrich.batch import Layout
    from study.design.create import create, design_text, read_study_posts
    from study.design.folder import make_draft
    from study.design.summary import summarise

    folder = _folder(name, workspace)
    text = design_text(name, template, design, split_commas(lang))
    layout, limits = Layout(text_column, id_column, input_format, encoding), folder.workspace.settings().limits
    read, empty = read_study_posts(posts, layout, limits.post_characters, parent=parent_column, thread=thread_column)
    lines = summarise(make_draft(text, read, "the design"), change)
    create(folder, text, read)
    _say(*lines)
    if empty:
        note(f"Left out {empty:,} of the rows, which have no text.")
    note(f"Wrote {folder.design_file}. Edit it, then run `glossator study check`, `simulate` or `open`.")


@app.command()
def check(name: Name, change: Change = None, workspace: WorkspaceOption = None) -> None:
    """Check an edited design, and say what it can detect."""
    from study.collect.store import location_file
    from study.design.summary import summarise

    folder = _folder(name, workspace)
    _say(*summarise(folder.draft(), change))
    if location_file(folder).exists():
        note("The study has been opened, and keeps the design that it had then.")


@app.command()
def simulate(
    name: Name,
    effect: Annotated[float | None, typer.Option(help="The rise in alpha. Default: the design's `change`.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, metavar="N")] = 0,
    workspace: WorkspaceOption = None,
) -> None:
    """Fill a separate copy of the study with synthetic annotators."""
    from study.collect import simulation

    with simulation.simulate(_folder(name, workspace), effect, seed) as study:
        _show_status(study)
    note(f"See the result with `glossator study report {name} --simulated`.")


@app.command("open")
def open_(
    name: Name,
    database: Annotated[
        str, typer.Option(metavar="URL", envvar="GLOSSATOR_DATABASE_URL", help="PostgreSQL. Default: a SQLite file.")
    ] = "",
    public_url: PublicUrl = _LOCAL,
    workspace: WorkspaceOption = None,
) -> None:
    """Freeze the design and the definitions, let people in, and print their links."""
    from study.collect.store import open_study

    with open_study(_folder(name, workspace), database) as study:
        design, groups = study.design, study.design.group_ids
        for group in ("", *groups) if len(groups) > 1 else ("",):
            _say(f"{group or 'anyone'}\t{public_url.rstrip('/')}/study/{name}/join/{study.join_key(group)}")
        _note_edits(study)
    if not design.pages.contact:
        note("The design gives annotators no `contact`.")
    note(f"Run `glossator serve`, and follow the study at {public_url.rstrip('/')}/studies/{name}.")


@app.command()
def close(name: Name, workspace: WorkspaceOption = None) -> None:
    """Take no more people or answers. People can still withdraw, and `open` undoes it."""
    with _load(name, workspace) as study:
        study.set_closed(True)
    note(f"Closed {name}.")


@app.command()
def invite(
    name: Name,
    count: Annotated[int, typer.Option(metavar="N", help="How many links.")] = 1,
    group: Annotated[str, typer.Option(metavar="ID", help="Default: people are asked.")] = "",
    public_url: PublicUrl = _LOCAL,
    workspace: WorkspaceOption = None,
) -> None:
    """Print personal links, each after its reference number. They cannot be shown again."""
    from study.collect import people

    with _load(name, workspace) as study:
        _say(*(f"{number}\t{_link(public_url, name, token)}" for number, token in people.invite(study, count, group)))


@app.command()
def relink(name: Name, who: Who, public_url: PublicUrl = _LOCAL, workspace: WorkspaceOption = None) -> None:
    """Print a new personal link for someone who has lost theirs. The old one stops working."""
    from study.collect.people import renew_link

    with _load(name, workspace) as study:
        _say(_link(public_url, name, renew_link(study, who)))


@app.command()
def groups(
    name: Name,
    file: Annotated[str, typer.Argument(metavar="FILE", help="A Prolific export.")],
    column: Annotated[list[str], typer.Option(metavar="NAME", help="A column that tells the group; repeat it.")],
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Take people's groups from a Prolific export."""
    from study.collect.people import import_groups

    with _load(name, workspace) as study:
        found, differing = import_groups(study, file, column, encoding)
    _say(f"People with a group in this file: {found:,}.")
    if differing:
        note(f"{differing:,} of them had already joined in another group, and stay there.")


@app.command()
def top_up(name: Name, workspace: WorkspaceOption = None) -> None:
    """Add places for posts that were skipped or are disputed."""
    from study.collect import assignment

    with _load(name, workspace) as study:
        added = assignment.top_up(study)
    _say(*[f"New places for “{group}”: {count:,}." for group, count in added.items()] or ["No post needs more places."])


@app.command()
def erase(
    name: Name,
    who: Who,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Erase someone and all their answers, for good."""
    from study.collect import people

    with _load(name, workspace) as study:
        if not yes:
            typer.confirm(printable(f"Erase {who} and all their answers?"), abort=True, err=True)
        people.erase(study, who=who)
    note("Erased. Earlier exports and backups still hold their answers.")


@app.command()
def status(
    name: Name,
    simulated: Simulated = False,
    format: Literal["text", "json"] = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Show progress by group, arm and phase."""
    with _load(name, workspace, simulated) as study:
        _show_status(study, format)
        _note_edits(study)


@app.command()
def export(
    name: Name,
    table: Annotated[
        str, typer.Option(metavar="NAME", help="answers, all-answers, labels, posts, flags, comments or payments.")
    ] = "answers",
    simulated: Simulated = False,
    format: Annotated[
        Literal["csv", "xlsx", "jsonl"] | None, typer.Option(help="Default: by the output's name, else csv.")
    ] = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a table of the study, with pseudonyms and without small groups."""
    from study.collect import export

    suffixes = [suffix.lower() for suffix in output.suffixes] if output else []
    format = format or ("xlsx" if ".xlsx" in suffixes else "jsonl" if ".jsonl" in suffixes else "csv")
    with _load(name, workspace, simulated) as study, open_output(_outside(study, output)) as out:
        export.export(study, table, out, format)


@app.command()
def report(
    name: Name,
    simulated: Simulated = False,
    resamples: Annotated[int | None, typer.Option(min=0, max=100_000, metavar="N", help="For the intervals.")] = None,
    format: ReportFormat = None,
    table: TableOption = None,
    output: OutputOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Say whether the definitions changed agreement."""
    from study.collect import report
    from study.report.formats import choose_format, write_report

    tables = split_commas(table)
    chosen = choose_format(format, output, tables)
    with _load(name, workspace, simulated) as study, open_output(_outside(study, output)) as out:
        write_report(out, report.report(study, resamples), chosen, tables)


def _folder(name: str, workspace: Path | None) -> "StudyFolder":
    from study.design.folder import StudyFolder

    return StudyFolder(Workspace.locate(workspace), name)


def _load(name: str, workspace: Path | None, simulated: bool = False) -> "Study":
    from study.collect.store import Study

    return Study.load(_folder(name, workspace), simulated=simulated)


def _outside(study: "Study", output: Path | None) -> Path | None:
    if output and output.resolve().is_relative_to(study.folder.root.parent.resolve()):
        raise GlossatorError("The studies' folder holds their own files and no copy of answers: write somewhere else.")
    refuse_overwriting([], [output], study.folder.root.parent.parent)
    return output


def _link(public_url: str, name: str, token: str) -> str:
    return f"{public_url.rstrip('/')}/study/{name}/me/{token}"


def _note_edits(study: "Study") -> None:
    if study.folder.design_file.exists() and study.folder.design_text() != study.design_text:
        note("The design file has been edited since, which changes nothing here.")


def _show_status(study: "Study", format: str = "text") -> None:
    from ontology.posts import to_json
    from study.collect.status import status

    found = status(study)
    if format == "json":
        print(to_json(found).decode())
        return
    rows = [found.columns, *([str(cell) for cell in row] for row in found.rows)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    _say(*found.sentences, "", *("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def _say(*lines: str) -> None:
    print(printable("\n".join(lines)))
