"""`glossator enrich`."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from enrich.formats import FORMATS, Format, Options
from glossator.commands.options import (
    EncodingOption,
    LangOption,
    WorkspaceOption,
    note,
    refuse_overwriting,
    split_commas,
)
from workspace.errors import GlossatorError
from workspace.files import format_suffix, is_gzip_name, open_input, open_output
from workspace.folder import Workspace
from workspace.globs import expand, is_glob

if TYPE_CHECKING:
    from enrich.batch import Done, Tally

TextColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Default: the obvious one.")]
IdColumnOption = Annotated[str | None, typer.Option(metavar="NAME", help="Default: `id`, else the row's number.")]
InputFormatOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="csv, json, jsonl, lines, parquet or xlsx. Default: from the file.")
]


def enrich(
    files: Annotated[
        list[str] | None, typer.Argument(metavar="[FILE... | -]", help="Posts, or a quoted glob; - reads a pipe.")
    ] = None,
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
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster, which will see the posts.")
    ] = None,
    wait: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long the scheduler may be silent or without workers.")
    ] = 15,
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
    if scheduler is not None and (workers > 1 or not scheduler.strip()):
        raise GlossatorError("Give --scheduler an address such as tcp://127.0.0.1:8786, and leave out --workers.")
    earlier = output if output and any(map(is_glob, files or ())) and _is_earlier_output(output) else None
    paths = [] if text else expand(files or ["-"], earlier)
    refuse_overwriting(paths, [output], workspace)
    on_terminal = output is None and sys.stdout.isatty()
    writer = FORMATS[_choose_format(format, output, on_terminal)]
    if on_terminal and writer.is_binary:
        raise GlossatorError(f"The format {format} cannot be shown on a terminal: name an output with -o.")

    from enrich.batch import Job, Layout, read_files
    from enrich.enricher import batches, parse_langs
    from enrich.formats.questions import read_questionnaire
    from enrich.inputs import as_post
    from kg.snapshot import is_stale, open_snapshot

    colour = on_terminal and "NO_COLOR" not in os.environ
    options = Options(tuple(column or ()), colour, plain, read_questionnaire(questionnaire))
    writer.check(options)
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
        read_files(paths, layout, show_progress=not on_terminal)
        if text is None
        else (as_post(each, place) for place, each in enumerate(text, 1))
    )
    job = Job(langs, all, folder.settings().limits, options if writer is FORMATS["jsonl"] else None)
    with ExitStack() as stack:
        checkpoint = None
        if job.jsonl and output:
            from enrich.checkpoint import can_resume, open_checkpoint, run_key

            if can_resume(paths, output):
                job = replace(job, gzipped=is_gzip_name(output))
                key = run_key(paths, layout, job, graph.id)
                checkpoint = stack.enter_context(open_checkpoint(output, key, job, note))
                inputs = islice(inputs, checkpoint.tally.posts, None)
        results: Iterator[Done]
        if scheduler:
            from enrich.cluster import on_cluster

            results = stack.enter_context(closing(on_cluster(batches(inputs), job, graph, scheduler, wait, note)))
        elif workers > 1:
            from enrich.workers import in_workers

            results = stack.enter_context(closing(in_workers(batches(inputs), job, folder, graph.id, workers)))
        else:
            results = map(job.start_for_good(graph), batches(inputs))
        if checkpoint:
            for done in results:
                checkpoint.add(done)
        tally = checkpoint.tally if checkpoint else _write(results, writer, output, options)
    if tally.refused:
        fate = "left out of the output" if writer.tasks else "each written with its `error`"
        raise GlossatorError(
            f"Not enriched: {tally.refused:,} of the posts, {fate}. The first is {tally.first_refusal}."
        )


def _choose_format(name: str | None, output: Path | None, on_terminal: bool) -> str:
    if name is None:
        suffix = format_suffix(output)
        by_suffix = (name for name, format in FORMATS.items() if suffix and format.suffix == suffix)
        return next(by_suffix, "text" if on_terminal else "jsonl")
    if name not in FORMATS:
        raise GlossatorError(f"Unknown format {name!r}: choose from {', '.join(FORMATS)}.")
    return name


def _is_earlier_output(path: Path) -> bool:
    """A glob passes over such a file. Any other that it finds may be an input, which must not be replaced."""
    if not path.is_file():
        return False
    try:
        with open_input(path) as file:
            line = file.stream.readline(10_000_000)
    except GlossatorError:
        return False
    return not line or all(f'"{key}":'.encode() in line for key in ("snapshot", "version", "mentions"))


def _write(results: Iterable["Done"], writer: Format, output: Path | None, options: Options) -> "Tally":
    from enrich.batch import Tally

    tally = Tally()

    def counted() -> Iterator["Done"]:
        nonlocal tally
        for done in results:
            tally = tally.plus(done.tally)
            yield done

    posts = (post for done in counted() for post in done.posts if not (post.error and writer.tasks))
    if writer.is_tool:
        from enrich.formats.bundle import save

        if remark := save(writer, posts, output, options):
            note(remark)
        return tally
    with open_output(output) as out:
        if writer is FORMATS["jsonl"]:
            out.writelines(done.lines for done in counted())
        else:
            writer.write(posts, out, options)
    return tally
