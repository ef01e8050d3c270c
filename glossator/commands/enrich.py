"""`glossator enrich`."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from enrich.formats import FORMATS, Options
from glossator.commands.options import (
    EncodingOption,
    LangOption,
    WorkspaceOption,
    note,
    refuse_overwriting,
    split_commas,
)
from ontology.posts import Post
from workspace.errors import GlossatorError
from workspace.files import format_suffix, open_output
from workspace.folder import Workspace

TextColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Default: the obvious one.")]
IdColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Default: `id`, else the row's number.")]
InputFormatOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="csv, json, jsonl, lines, parquet or xlsx. Default: from the file.")
]


def enrich(
    files: Annotated[list[str] | None, typer.Argument(metavar="[FILE... | -]", help="Posts; - reads a pipe.")] = None,
    text: Annotated[list[str] | None, typer.Option(help="A post to enrich, instead of files.")] = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    column: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Another column to show annotators.")] = None,
    lang: LangOption = None,
    all: Annotated[bool, typer.Option("--all", help="Also return hidden mentions, and every sense.")] = False,
    format: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"{', '.join(FORMATS)}. Default: text on a terminal, else jsonl.")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here; for a labelling tool, also a folder or .zip."),
    ] = None,
    questionnaire: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="The questions for a labelling tool or a sheet.")
    ] = None,
    plain: Annotated[
        bool, typer.Option("--plain", help="No spans and no definitions: for a first phase or a control arm.")
    ] = False,
    workers: Annotated[int, typer.Option(min=1, max=256, help="Processes to share the work.")] = 1,
    snapshot: Annotated[str | None, typer.Option(metavar="ID", help="Default: the one in use.")] = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Find the slurs, slang and coded terms in posts, with their meanings."""
    if text is None and not files and sys.stdin.isatty():
        raise GlossatorError("Give either files of posts or --text, as in: glossator enrich --text 'what is an incel?'")
    if text is not None and files:
        raise GlossatorError("Give either files of posts or --text, not both.")
    refuse_overwriting(files or ([] if text else ["-"]), [output], workspace)
    on_terminal = output is None and sys.stdout.isatty()
    writer = FORMATS[_choose_format(format, output, on_terminal)]
    if on_terminal and writer.is_binary:
        raise GlossatorError(f"The format {format} cannot be shown on a terminal: name an output with -o.")

    from enrich.batch import Layout, read_files
    from enrich.enricher import Enricher, parse_langs
    from enrich.formats.bundle import save
    from enrich.formats.questions import read_questionnaire
    from enrich.inputs import as_post
    from kg.snapshot import is_stale, open_snapshot

    colour = on_terminal and "NO_COLOR" not in os.environ
    options = Options(tuple(column or ()), colour, plain, read_questionnaire(questionnaire))
    folder, langs = Workspace.locate(workspace), parse_langs(split_commas(lang))
    graph = open_snapshot(folder, snapshot)
    if is_stale(folder):
        note("The source list has changed since the last build: run `glossator kg build` to use it.")
    if workspace and not folder.root.exists():
        note(f"There is no workspace at {folder.root}, so only the starter lexicon is used.")
    if missing := set(langs) - {entry.lang for entry in graph.entries.values()}:
        note(f"The graph has no terms in {', '.join(sorted(missing))}: see `glossator kg info` and --lang.")
    layout = Layout(text_column, id_column, input_format, encoding, options.columns)
    inputs = (
        read_files(files or ["-"], layout, show_progress=not on_terminal)
        if text is None
        else (as_post(each, place) for place, each in enumerate(text, 1))
    )
    if workers > 1:
        from enrich.workers import enrich_in_workers

        posts = enrich_in_workers(inputs, workers, folder, graph.id, langs, all)
    else:
        posts = Enricher(folder, lang=langs, all=all, snapshot=graph).enrich_many(inputs)
    gc.freeze()  # the graph lives as long as we do, so the collector need not keep walking it
    refused: list[str] = []
    posts = _noting_errors(posts, refused, keep=not writer.tasks)
    if not writer.is_tool:
        with open_output(output) as out:
            writer.write(posts, out, options)
    elif remark := save(writer, posts, output, options):
        note(remark)
    if refused:
        fate = "left out of the output" if writer.tasks else "each written with its `error`"
        raise GlossatorError(f"Not enriched: {len(refused):,} of the posts, {fate}. The first is {refused[0]}.")


def _choose_format(name: str | None, output: Path | None, on_terminal: bool) -> str:
    if name is None:
        suffix = format_suffix(output)
        by_suffix = (name for name, format in FORMATS.items() if suffix and format.suffix == suffix)
        return next(by_suffix, "text" if on_terminal else "jsonl")
    if name not in FORMATS:
        raise GlossatorError(f"Unknown format {name!r}: choose from {', '.join(FORMATS)}.")
    return name


def _noting_errors(posts: Iterable[Post], refused: list[str], *, keep: bool) -> Iterator[Post]:
    for post in posts:
        if post.error:
            refused.append("" if refused else f"post {post.id[:40]}: {post.error}")
        if keep or not post.error:
            yield post
