"""`glossator corpus`: preparing posts for a study."""

import gc
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands import corpus_labels
from glossator.commands.corpus_options import (
    AnyLabelColumn,
    Files,
    Format,
    KeepDuplicates,
    Labels,
    MarkerFile,
    Pronouns,
    ReportOutput,
    RowOutput,
    Rows,
    Seed,
    Targets,
    Terms,
    need_scikit_learn,
)
from glossator.commands.enrich import InputFormatOption, TextColumnOption
from glossator.commands.options import EncodingOption, LangOption, OutputOption, WorkspaceOption, note, split_commas
from workspace.errors import GlossatorError
from workspace.folder import Workspace

if TYPE_CHECKING:
    from study.corpus.linking import Selection
    from study.corpus.rows import Corpus

app = typer.Typer(no_args_is_help=True, help="Prepare a corpus for a study, and learn from its labels.")


@app.command("filter")
def filter_(
    files: Files,
    term: Terms = None,
    label: Labels = None,
    target: Targets = None,
    random_share: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Also keep this share of the other posts, flagged.")
    ] = 0,
    seed: Seed = 0,
    keep_duplicates: KeepDuplicates = False,
    output: Rows = None,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Keep the posts that hold a term of the graph, without duplicates."""
    from study.corpus.filtering import filter_posts

    out, corpus = RowOutput(output, files, workspace), _corpus(files, text_column, input_format, encoding)
    selection, tally = _selection(workspace, lang, term, label, target), Counter[str]()
    out.write(
        filter_posts(corpus, selection, tally, share=random_share, seed=seed, keep_duplicates=keep_duplicates), corpus
    )
    drawn = f" and {tally['random']:,} at random" if random_share else ""
    kept = f"kept {tally['match']:,} that match{drawn}"
    note(f"Of {tally['read']:,} posts, {kept}; duplicates dropped: {tally['duplicate']:,}.")


@app.command()
def sample(
    files: Files,
    size: Annotated[int, typer.Option("--size", "-n", min=1, metavar="N", help="How many posts.")],
    by: Annotated[
        Literal["terms", "disagreement", "uncertainty"],
        typer.Option(help="Balance the terms; or take what a model disputes, or is least sure of."),
    ] = "terms",
    label_column: AnyLabelColumn = None,
    term: Terms = None,
    label: Labels = None,
    target: Targets = None,
    seed: Seed = 0,
    output: Rows = None,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Choose the posts to label."""
    out, corpus = RowOutput(output, files, workspace), _corpus(files, text_column, input_format, encoding, label_column)
    if by == "terms" and not label_column:
        from study.corpus.sampling import sample_by_terms

        chosen = sample_by_terms(corpus, _selection(workspace, lang, term, label, target), size, seed)
    elif by == "terms" or not label_column:
        raise GlossatorError("Give --label-column together with --by disagreement or --by uncertainty.")
    elif term or label or target:
        raise GlossatorError("--term, --label and --target go with --by terms: use `glossator corpus filter` first.")
    else:
        need_scikit_learn()
        from study.corpus.active import sample_disagreements, sample_unsure

        chosen = (sample_unsure if by == "uncertainty" else sample_disagreements)(corpus, label_column, size, seed)
    out.write(chosen.rows, corpus)
    note(" ".join(chosen.notes))


@app.command()
def terms(
    files: Files,
    count: Annotated[
        Literal["terms", "words", "pairs", "markers"],
        typer.Option(help="The graph's terms, all words, pairs of words, or markers."),
    ] = "terms",
    label_column: AnyLabelColumn = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Rows in each table.")] = 20,
    term: Terms = None,
    label: Labels = None,
    target: Targets = None,
    pronouns: Pronouns = False,
    markers: MarkerFile = None,
    keep_duplicates: KeepDuplicates = False,
    format: Format = None,
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Count terms, with TF-IDF and their association with a label. -o FILE.html has plots."""
    if (count != "terms" and (term or label or target)) or (count != "markers" and (pronouns or markers)):
        raise GlossatorError(
            "--term, --label and --target go with --count terms; --pronouns and --markers with --count markers."
        )
    from study.corpus.markers import Markers
    from study.corpus.sheets import terms_report
    from study.corpus.terms import Found, count_terms, find_words

    out = ReportOutput(output, format, [*files, markers], workspace)
    corpus = _corpus(files, text_column, input_format, encoding, label_column)
    found: Found
    if count == "terms":
        found = _selection(workspace, lang, term, label, target).find(corpus)
    elif count == "markers":
        marked = Markers(Workspace.locate(workspace), split_commas(lang), pronouns=pronouns, lexicon=markers).find(
            corpus
        )
        found = ((record, [span.marker for span in spans]) for record, spans in marked)
    else:
        found = find_words(corpus, split_commas(lang), pairs=count == "pairs")
    out.write(terms_report(count_terms(found, label_column, top=top, keep_duplicates=keep_duplicates), count))


@app.command()
def markers(
    files: Files,
    pronouns: Pronouns = False,
    markers: MarkerFile = None,
    output: Rows = None,
    text_column: TextColumnOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Add spans and counts of obligation, dehumanising metaphors, religion, threat and death."""
    from study.corpus.markers import Markers

    out, corpus = RowOutput(output, [*files, markers], workspace), _corpus(files, text_column, input_format, encoding)
    finder = Markers(Workspace.locate(workspace), split_commas(lang), pronouns=pronouns, lexicon=markers)
    out.write(finder.rows(corpus), corpus)


def _corpus(
    files: list[str], text: str | None, format: str | None, encoding: str | None, label: str | None = None
) -> "Corpus":
    from enrich.batch import Layout
    from study.corpus.rows import Corpus

    return Corpus(files, Layout(text, None, format, encoding), {label: "--label-column"} if label else {})


def _selection(
    workspace: Path | None,
    lang: list[str] | None,
    terms: list[str] | None,
    labels: list[str] | None,
    targets: list[str] | None,
) -> "Selection":
    from study.corpus.linking import Selection

    selection = Selection(Workspace.locate(workspace), *map(split_commas, (lang, terms, labels, targets)))
    if selection.unlisted:
        note(f"Not in the graph, so matched as bare words: {', '.join(selection.unlisted)}.")
    gc.freeze()  # the graph lives as long as we do, so the collector need not keep walking it
    return selection


app.add_typer(corpus_labels.app)
