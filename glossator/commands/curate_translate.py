"""`glossator curate translate`."""

from pathlib import Path
from typing import Annotated

import typer

from glossator.commands.curate_corpus import write_proposals
from glossator.commands.curate_options import Lang, Sheet, open_curator, say
from glossator.commands.options import EncodingOption, WorkspaceOption, note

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
    from curation.finding import parse_lang
    from curation.translate import propose
    from curation.wording import counted

    proposals = propose(
        open_curator(workspace), parse_lang(lang), parse_lang(to), terms or (),
        lexicon=lexicon, wiktionary=wiktionary, machine=machine, encoding=encoding,
    )  # fmt: skip
    note(f"{counted(len(proposals), 'proposal')}. None is in the graph until a curator accepts it.")
    if output:
        write_proposals(output, proposals)
    else:
        say(f"{proposal.suggestion} {proposal.term}: {proposal.why}" for proposal in proposals)
