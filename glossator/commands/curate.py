"""`glossator curate`: the decisions about one term, and the log."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands import curate_corpus, curate_history
from glossator.commands.curate_options import Author, Lang, Reason, Sense, Term, open_curator, record
from glossator.commands.enrich import IdColumnOption, TextColumnOption
from glossator.commands.options import EncodingOption, WorkspaceOption, note, split_commas
from workspace.errors import GlossatorError

if TYPE_CHECKING:
    from curation.curator import Curator
    from ontology.decisions import Change

app = typer.Typer(no_args_is_help=True, help="Prune and extend the graph, with decisions that last.")

Terms = Annotated[list[str], typer.Argument(metavar="TERM...")]
Senses = Annotated[list[str] | None, typer.Option(metavar="NUMBER", help="Only this sense, by its number in `show`.")]
Forms = Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Only this way to write the term.")]
Branch = Annotated[bool, typer.Option("--branch", help="TERM is the label or IRI of an ontology's branch.")]
Always = Annotated[bool, typer.Option("--always", help="Put the sense first in any context.")]
Targets = Annotated[list[str] | None, typer.Option(metavar="GROUP", help="A group that it names or is aimed at.")]
Url = Annotated[str, typer.Option(metavar="LINK", help="Where the definition comes from.")]
License = Annotated[str, typer.Option(metavar="ID", help="The definition's licence, such as CC-BY-4.0.")]


@app.command()
def prune(
    terms: Terms,
    sense: Senses = None,
    form: Forms = None,
    branch: Branch = False,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Take a term, a sense, a form or a branch out of the graph."""
    from curation.finding import find_term

    curator = open_curator(workspace, author)
    record(curator, _ruling("prune", curator, terms, sense, form, branch, lang), reason)
    live = find_term(curator.snapshot, terms[0], lang).live if sense else ()
    if live and all(each.loaded and each.ruling for each in live):
        note("It has only loaded senses left, so every use of it will be shown as loaded.")


@app.command()
def keep(
    terms: Terms,
    sense: Senses = None,
    form: Forms = None,
    branch: Branch = False,
    always: Always = False,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Show a term, a sense, a form or a branch, though it was pruned or would be hidden."""
    if always and (form or branch):
        raise GlossatorError("--always is for a sense, not for a form or a branch.")
    curator = open_curator(workspace, author)
    record(curator, _ruling("keep", curator, terms, sense, form, branch, lang, always), reason)


def _ruling(
    action: Literal["prune", "keep"],
    curator: "Curator",
    terms: list[str],
    senses: list[str] | None,
    forms: list[str] | None,
    branch: bool,
    lang: str | None,
    always: bool = False,
) -> "list[Change]":
    from curation import changes

    if bool(senses) + bool(forms) + branch > 1 or ((senses or forms) and len(terms) > 1):
        raise GlossatorError("Give only one of --sense, --form and --branch, and only one term with the first two.")
    if branch:
        return [changes.about_branch(action, curator.snapshot, name) for name in terms]
    parts = split_commas(senses), forms or ()
    return [each for term in terms for each in changes.ruling(action, curator.snapshot, term, lang, *parts, always)]


@app.command()
def add(
    term: Term,
    definition: Annotated[str, typer.Option(metavar="TEXT", help="Without one, a new term is only underlined.")] = "",
    label: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Such as slur, coded or slang.")] = None,
    target: Targets = None,
    form: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Another way to write it.")] = None,
    url: Url = "",
    license: License = "",
    always: Always = False,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Add a term, a sense of a term, or a form."""
    from curation import changes

    curator = open_curator(workspace, author)
    new = changes.meaning(definition, split_commas(label), split_commas(target), form or (), url, license)
    made = changes.add(curator.snapshot, term, lang, new, always=always)
    record(curator, made, reason)
    senses = curator.snapshot.entries[curator.snapshot.curated.home(made[0].entry)].senses if definition else ()
    if senses and not any(sense.ruling == "lead" for sense in senses):
        note("The term has other senses too, and context will choose among them; --always puts yours first.")


@app.command()
def define(
    term: Term,
    definition: Annotated[str, typer.Argument(metavar="DEFINITION")],
    sense: Sense = None,
    url: Url = "",
    license: License = "",
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Reword a sense. Its labels and forms stay."""
    from curation import changes
    from curation.finding import find_meaning, find_term

    curator = open_curator(workspace, author)
    draft = find_term(curator.snapshot, term, lang)
    record(curator, [changes.define(draft, find_meaning(draft, sense), definition, url, license)], reason)


@app.command()
def label(
    term: Term,
    labels: Annotated[list[str], typer.Argument(metavar="LABEL...", help="All of its labels, or `none`.")],
    sense: Sense = None,
    target: Targets = None,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Set a sense's labels, and its target groups if given."""
    from curation import changes
    from curation.finding import find_meaning, find_term

    curator = open_curator(workspace, author)
    draft = find_term(curator.snapshot, term, lang)
    names, groups = ([name for name in split_commas(each) if name != "none"] for each in (labels, target))
    record(curator, [changes.label(draft, find_meaning(draft, sense), names, groups if target else None)], reason)


@app.command()
def merge(
    term: Term,
    into: Annotated[str, typer.Argument(metavar="[INTO]", help="The term that TERM becomes a form of.")] = "",
    sense: Annotated[list[str] | None, typer.Option(metavar="NUMBER", help="Senses to show as the first.")] = None,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Join a duplicate term to another, or show several senses of one term as one."""
    from curation import changes
    from curation.finding import find_meaning, find_term

    if into and sense:
        raise GlossatorError("Merge either two terms, or the senses of one.")
    curator = open_curator(workspace, author)
    draft = find_term(curator.snapshot, term, lang)
    if into:
        change = changes.merge(draft, find_term(curator.snapshot, into, lang))
    else:
        change = changes.merge_senses(draft, [find_meaning(draft, name) for name in split_commas(sense)])
    record(curator, [change], reason)


@app.command()
def override(
    word: Annotated[str, typer.Argument(metavar="WORD", help="As the post writes it.")],
    text: Annotated[str, typer.Option(help="The post's whole text.")] = "",
    posts: Annotated[str, typer.Option(metavar="FILE", help="Or a file that holds the post, with --id.")] = "",
    id: Annotated[str, typer.Option("--id", metavar="ID", help="The post's id in that file.")] = "",
    hide: Annotated[bool, typer.Option("--hide", help="Show nothing there.")] = False,
    sense: Sense = None,
    term: Annotated[str | None, typer.Option(help="Default: the term that the word is linked to.")] = None,
    nth: Annotated[int | None, typer.Option(min=1, help="Which one, if the post repeats the word.")] = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    encoding: EncodingOption = None,
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Hide one mention in one post, or set its sense."""
    if bool(text) == bool(posts and id):
        raise GlossatorError("Name the post either with --text, or with --posts FILE and --id.")
    from curation.mentions import override_word, text_of
    from enrich.batch import Layout, read_files

    curator = open_curator(workspace, author)
    text = text or text_of(read_files([posts], Layout(text_column, id_column, None, encoding)), id)
    record(curator, [override_word(curator, text, word, nth=nth, hide=hide, term=term, sense=sense, lang=lang)], reason)


@app.command()
def dismiss(
    words: Annotated[list[str], typer.Argument(metavar="WORD...")],
    lang: Lang = None,
    reason: Reason = "",
    author: Author = "",
    workspace: WorkspaceOption = None,
) -> None:
    """Stop `gaps` from listing a word."""
    from curation import changes

    record(open_curator(workspace, author), [changes.dismiss(word, lang) for word in words], reason)


app.add_typer(curate_corpus.app)
app.add_typer(curate_history.app)
