"""`glossator init` and `glossator kg`."""

import json
from typing import Annotated, Literal

import typer

from glossator.commands.options import EncodingOption, LangOption, WorkspaceOption, note, split_commas
from workspace.folder import Workspace
from workspace.settings import Source, SourceKind

app = typer.Typer(no_args_is_help=True, help="Choose the graph's sources, build it and look at it.")

Column = Annotated[str | None, typer.Option(metavar="NAME", help="A lexicon's column; '' for none.")]
Location = Annotated[str, typer.Option(metavar="FILE_OR_URL", help="Instead of the live service.")]

GSSO_TERMS = (
    "GSSO states conflicting licences (Apache-2.0, CC BY 4.0, CC BY-NC-ND 4.0): check before you share its text."
)


def init(
    gsso: Location = "",
    wiktionary: Location = "",
    dbpedia: Location = "",
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Make a workspace from GSSO, Wiktionary and DBpedia. Run it again to resume."""
    listed = {source.kind for source in Workspace.locate(workspace).settings().sources}
    locations: dict[SourceKind, str] = {"gsso": gsso, "wiktionary": wiktionary, "dbpedia": dbpedia}
    for kind, location in locations.items():
        if location or kind not in listed:
            _add(Workspace.locate(workspace), Source("", kind, location, split_commas(lang)))
    build(workspace=workspace)


@app.command()
def add(
    kind: SourceKind,
    location: Annotated[str, typer.Argument(metavar="[FILE_OR_URL]", help="Default: the live service.")] = "",
    lang: LangOption = None,
    label: Annotated[list[str] | None, typer.Option(help="A label for every sense of a lexicon.")] = None,
    category: Annotated[list[str] | None, typer.Option(help="Read this category instead of the defaults.")] = None,
    name: Annotated[str, typer.Option(help="Default: the kind, or a lexicon's file name.")] = "",
    license: Annotated[str, typer.Option(help="The source's licence, such as CC-BY-4.0.")] = "",
    term_column: Column = None,
    definition_column: Column = None,
    labels_column: Column = None,
    targets_column: Column = None,
    forms_column: Column = None,
    lang_column: Column = None,
    url_column: Column = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add a source to the list. `kg build` reads it."""
    named = {
        "term": term_column,
        "definition": definition_column,
        "labels": labels_column,
        "targets": targets_column,
        "forms": forms_column,
        "lang": lang_column,
        "url": url_column,
    }
    columns = {field: column for field, column in named.items() if column is not None}
    langs, labels, categories = split_commas(lang), split_commas(label), tuple(category or ())
    source = Source(name, kind, location, langs, labels, categories, columns, license, encoding or "")
    _add(Workspace.locate(workspace), source)
    note("Run `glossator kg build` to use it.")


@app.command()
def remove(source: str, workspace: WorkspaceOption = None) -> None:
    """Take a source off the list, by the name that `kg info` shows."""
    from kg.catalogue import remove_source

    remove_source(Workspace.locate(workspace), source)
    note(f"Removed {source}. Run `glossator kg build` to leave it out.")


@app.command()
def build(
    refresh: Annotated[bool, typer.Option("--refresh", help="Download again instead of using the cache.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Turn the sources into a new snapshot, and switch to it."""
    from kg.build import build

    build(Workspace.locate(workspace), note, refresh=refresh)
    info(workspace=workspace)


@app.command()
def info(format: Literal["text", "json"] = "text", workspace: WorkspaceOption = None) -> None:
    """Describe the snapshot in use and its sources."""
    from kg.summary import describe, summarise

    summary = summarise(Workspace.locate(workspace))
    print(json.dumps(summary) if format == "json" else describe(summary))


def _add(workspace: Workspace, source: Source) -> None:
    from kg.catalogue import add_source

    source, replaced = add_source(workspace, source, note)
    was = (
        f", in place of {replaced.location or 'the live service'}"
        if replaced and replaced.location != source.location
        else ""
    )
    note(f"Added {source.name} to {workspace.root}{was}.")
    if source.kind == "gsso":
        note(GSSO_TERMS)
