"""`glossator curate translate`."""

from pathlib import Path
from typing import Annotated

import typer

from glossator.commands.curate_corpus import _write
from glossator.commands.curate_options import Lang, Sheet, open_curator, say
from glossator.commands.options import EncodingOption, WorkspaceOption, note
from workspace.errors import GlossatorError

app = typer.Typer()


@app.command()
def translate(
    to: Annotated[str, typer.Option(metavar="CODE", help="The language to translate into.")],
    terms: Annotated[list[str] | None, typer.Argument(metavar="[TERM...]", help="Default: every lexicon's.")] = None,
    lexicon: Annotated[Path | None, typer.Option(metavar="FILE", help="Translate this instead of the graph.")] = None,
    wiktionary: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A wiktextract file. Default: the workspace's.")
    ] = None,
    machine: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own translations: columns term and translation.")
    ] = None,
    output: Sheet = None,
    lang: Lang = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Propose a lexicon's terms in another language, sense by sense, for review."""
    from curation import translate
    from curation.finding import parse_lang
    from curation.translate_senses import read_tables
    from curation.wording import counted

    curator, lang, to = open_curator(workspace), parse_lang(lang), parse_lang(to)
    if lang == to:
        raise GlossatorError(f"The terms are in {to} already: name another language with --to, or theirs with --lang.")
    if not (file := translate.wiktionary_file(curator.workspace, wiktionary)) and not machine:
        raise GlossatorError(
            "Translations are read from a wiktextract file (see kaikki.org), not from Wiktionary's API: "
            "name one with --wiktionary FILE, or give your own translations with --machine FILE."
        )
    pairs = translate.read_machine(machine, encoding) if machine else []
    senses = translate.originals(curator.snapshot, lang, terms or (), lexicon)
    asked = {term.lower() for term, _ in pairs} if machine else {original.term.lower() for original in senses}
    tables = read_tables(file, asked, lang, to) if file else {}
    if machine:
        proposals = translate.for_review(translate.from_machine(pairs, senses, tables, lang, to), to)
    else:
        proposals = translate.for_review(translate.from_wiktionary(senses, tables, to), to)
    note(f"{counted(len(proposals), 'proposal')} from {counted(len(asked), 'term')}. Nothing is in the graph yet.")
    if output:
        _write(output, proposals)
    else:
        say(f"{proposal.suggestion} {proposal.term}: {proposal.why}" for proposal in proposals)
