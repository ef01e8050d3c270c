"""`glossator curate`: working from a corpus, a reference or a sheet."""

import gc
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands.curate_options import Author, DryRun, Lang, Posts, Reason, Sheet, open_curator, record, say
from glossator.commands.enrich import InputFormatOption, TextColumnOption
from glossator.commands.options import EncodingOption, LangOption, WorkspaceOption, note, split_commas
from workspace.errors import GlossatorError

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from curation.curator import Curator
    from curation.sheets import Proposal
    from curation.survey import Survey
    from enrich.inputs import InputPost

app = typer.Typer()

Hidden = Annotated[bool, typer.Option("--all", help="Also the mentions that readers are not shown.")]


@app.command()
def review(
    posts: Posts,
    all: Hidden = False,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Go through a corpus's terms at the keyboard, most consequential first."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GlossatorError("`review` needs a terminal; `glossator curate suggest` lists the same queue.")
    from curation.review import Review
    from glossator.commands.curate_screen import run_review

    curator = open_curator(workspace, author)
    run_review(Review(curator, _survey(curator, _read(posts, text_column, input_format, encoding), lang, all)))


@app.command()
def suggest(
    posts: Posts,
    action: Annotated[
        Literal["prune", "define", "approve"] | None,
        typer.Option(help="Only these. Default: all; with --apply, prune."),
    ] = None,
    top: Annotated[int | None, typer.Option(min=1, help="Only the first so many.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Record the suggestions, as one batch.")] = False,
    dry_run: DryRun = False,
    output: Sheet = None,
    all: Hidden = False,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """List the review queue, write it as a sheet, or apply its suggestions in bulk."""
    if output and (apply or dry_run):
        raise GlossatorError("Either write a sheet or apply the suggestions, not both.")
    from curation.sheets import from_queue
    from curation.suggestions import queue, suggested
    from curation.wording import counted, describe_change

    curator = open_curator(workspace, author)
    survey = _survey(curator, _read(posts, text_column, input_format, encoding), lang, all)
    left = queue(survey, curator.snapshot)
    action = action or ("prune" if apply or dry_run else None)
    items = [item for item in left if action in (None, item.fault.remedy)][:top]
    if output:
        write_proposals(output, from_queue(items))
    elif apply or dry_run:
        record(curator, suggested(item for item in items if not item.deferred), "", dry_run=dry_run)
    else:
        say([f"{'mentions':>8} {'doubt':>5}  suggestion"])
        for item in items:
            change = describe_change(item.suggestion) if item.suggestion else f"define {item.draft.entry.term}"
            say([f"{item.mentions:>8,} {item.weight / item.mentions:>5.2f}  {change}: {item.fault.why}"])
    settled = survey.mentions - sum(item.mentions for item in queue(survey, curator.snapshot))
    note(f"{settled:,} of {counted(survey.mentions, 'mention')} in {counted(survey.posts, 'post')} are settled.")


@app.command()
def gaps(
    posts: Posts,
    top: Annotated[int, typer.Option(min=1, help="How many words to list.")] = 200,
    flagged: Annotated[Path | None, typer.Option(metavar="FILE", help="Flagged words from outside studies.")] = None,
    output: Sheet = None,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List the frequent, unfamiliar words that the graph lacks, with contexts."""
    from curation.finding import parse_lang
    from curation.gaps import find_gaps, read_flagged
    from curation.sheets import from_gaps
    from curation.wording import counted, excerpt
    from study.collect.export import unknown_words

    curator, langs = open_curator(workspace), split_commas(lang) or ("en",)
    flags = unknown_words(curator.workspace, note)
    if flagged:
        flags += read_flagged(flagged, encoding)
    read = _read(posts, text_column, input_format, encoding)
    found = find_gaps(curator.workspace, curator.snapshot, read, langs, flags)
    _note_refused(found.refused)
    if output:
        write_proposals(output, from_gaps(found.ranked[:top], parse_lang(langs[0])))
        return
    for gap in found.ranked[:top]:
        flags_note = f", flagged {counted(gap.flags, 'time')}" if gap.flags else ""
        say([f"{gap.word} ({counted(gap.posts, 'post')}{flags_note})"])
        say(f"    {excerpt(*context, reach=45)}" for context in gap.contexts)
    note(f"{counted(len(found.ranked), 'unfamiliar word')} in {counted(found.posts, 'post')}.")


@app.command()
def lookup(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    accept: Annotated[list[str] | None, typer.Option(metavar="NUMBER", help="Add this candidate.")] = None,
    only: Annotated[Literal["wiktionary", "dbpedia"] | None, typer.Option(help="Ask just this one.")] = None,
    wiktionary: Annotated[str, typer.Option(metavar="FILE_OR_URL", help="Default: the workspace's, else live.")] = "",
    dbpedia: Annotated[str, typer.Option(metavar="URL", help="Default: the workspace's, else live.")] = "",
    output: Sheet = None,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Fetch candidate definitions from Wiktionary and DBpedia."""
    from curation.finding import parse_lang
    from curation.lookup import Reference, chosen, look_up
    from curation.sheets import from_candidates
    from curation.wording import describe_sense

    curator = open_curator(workspace, author)
    where: dict[Reference, str] = {"wiktionary": wiktionary, "dbpedia": dbpedia}
    found = look_up(curator.workspace, words, parse_lang(lang), {only: where[only]} if only else where, note)
    if accept:
        record(curator, chosen(found, split_commas(accept)), reason or "accepted from a look-up")
    elif output:
        write_proposals(output, from_candidates(found))
    elif found:
        for number, (_, term, _, meaning) in enumerate(found, 1):
            say([f"{number:>3}  {term}: {describe_sense(meaning)}", f"       {meaning.url} ({meaning.license})"])
        note("To add one, run the same command with --accept NUMBER.")


@app.command("import")
def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An edited sheet, terms to add, or IRIs to allow.")],
    show: Annotated[bool, typer.Option("--show", help="Also keep an allow-list's concepts: never hide them.")] = False,
    dry_run: DryRun = False,
    encoding: EncodingOption = None,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Record the decisions in a table, as one batch."""
    from curation.imports import read_decisions

    curator = open_curator(workspace, author)
    imported = read_decisions(curator.snapshot, file, lang, encoding, show=show)
    imported.leave_out_overruled(curator.snapshot, reason or f"imported from {file.name}")
    say(imported.notes)
    record(curator, imported.changes, "", dry_run=dry_run)


def _read(paths: list[str], column: str | None, format: str | None, encoding: str | None) -> "Iterator[InputPost]":
    from enrich.batch import Layout, read_files

    gc.freeze()  # the graph lives as long as we do, so the collector need not keep walking it
    return read_files(paths, Layout(column, None, format, encoding), show_progress=True)


def _survey(curator: "Curator", posts: "Iterable[InputPost]", lang: list[str] | None, all: bool) -> "Survey":
    from curation.survey import survey

    found = survey(curator.workspace, curator.snapshot, posts, split_commas(lang), hidden_too=all)
    _note_refused(found.refused)
    return found


def _note_refused(errors: list[str]) -> None:
    if errors:
        note(f"Left out {len(errors):,} of the posts. The first: {errors[0]}.")


def write_proposals(path: Path, proposals: "Iterable[Proposal]") -> None:
    from curation.sheets import write_sheet

    write_sheet(path, proposals)
    note(f"Fill in the `decision` column of {path}, then run `glossator curate import` on it.")
