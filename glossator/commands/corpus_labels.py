"""`glossator corpus`: learning from labels."""

from pathlib import Path
from typing import Annotated

import typer

from glossator.commands.corpus_options import (
    Files,
    Format,
    LabelColumn,
    ReportOutput,
    RowOutput,
    Seed,
    need_scikit_learn,
)
from glossator.commands.curate_corpus import write_proposals
from glossator.commands.curate_options import Lang
from glossator.commands.enrich import IdColumnOption, InputFormatOption, TextColumnOption
from glossator.commands.options import EncodingOption, LangOption, OutputOption, WorkspaceOption, split_commas
from workspace.folder import Workspace
from workspace.globs import expand

app = typer.Typer()


@app.command()
def bias(
    files: Files,
    label_column: LabelColumn,
    format: Format = None,
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Estimate what `filter --random-share` missed, once its posts have labels."""
    from enrich.batch import Layout
    from study.corpus.filtering import SELECTED, WEIGHT, keyword_bias
    from study.corpus.rows import Corpus
    from study.corpus.sheets import bias_report

    out = ReportOutput(output, format, files)
    wanted = {label_column: "--label-column"} | dict.fromkeys((SELECTED, WEIGHT), "`filter --random-share`")
    corpus = Corpus(files, Layout(text_column, encoding=encoding), wanted)
    out.write(bias_report(keyword_bias(corpus, label_column)))


@app.command()
def lexicon(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Answers, as for `study agreement`.")],
    words: Annotated[str, typer.Option(metavar="QUESTION", help="The column or question of marked words.")],
    target: Annotated[
        str | None, typer.Option(metavar="QUESTION", help="Whom the post targets. Default: each span's label.")
    ] = None,
    least: Annotated[int, typer.Option(min=1, metavar="N", help="Annotators who must have marked a term.")] = 2,
    sheet: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the new terms for a curator.")] = None,
    post: Annotated[str | None, typer.Option(metavar="COLUMN", help="The post's id. Default: post.")] = None,
    annotator: Annotated[str | None, typer.Option(metavar="COLUMN", help="Default: annotator.")] = None,
    phase: Annotated[str | None, typer.Option(metavar="COLUMN", help="Needed if people answered twice.")] = None,
    text: Annotated[str | None, typer.Option(metavar="COLUMN", help="The post's text, for spans and contexts.")] = None,
    posts: Annotated[str | None, typer.Option(metavar="FILE", help="A table of the posts' text.")] = None,
    mapping: Annotated[Path | None, typer.Option(metavar="FILE", help="As for `study agreement`.")] = None,
    format: Format = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
    lang: Lang = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Build a lexicon by target group from the words that annotators marked."""
    from curation.finding import parse_lang
    from curation.marked import from_marked
    from enrich.enricher import Enricher
    from study.corpus.marked import by_target, load_answers, marked_terms
    from study.corpus.sheets import lexicon_report

    out, lang = ReportOutput(output, format, [*files, posts, mapping, sheet], workspace), parse_lang(lang)
    columns = {"post": post, "annotator": annotator, "phase": phase, "text": text}
    data = load_answers(expand(files), words, target, columns, mapping, posts, encoding)
    terms = marked_terms(data, words, target, Enricher(workspace, lang=lang), least)
    if sheet:
        write_proposals(sheet, from_marked(terms, data, lang))
    out.write(lexicon_report(by_target(terms, least)))


@app.command()
def threads(
    files: Annotated[list[str], typer.Argument(metavar="COMMENTS...", help="Comments, with their ids.")],
    replies: Annotated[list[str], typer.Option(metavar="FILE", help="Labelled replies; repeat it.")],
    label_column: Annotated[str, typer.Option(metavar="NAME", help="The replies' labels.")],
    hateful: Annotated[list[str] | None, typer.Option(metavar="LABEL", help="Default: 1, yes or true.")] = None,
    parent_column: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: `parent id`, else a reply's id up to its dot.")
    ] = None,
    by: Annotated[list[str] | None, typer.Option(metavar="NAME", help="A column of the comments, or :file.")] = None,
    scores: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each comment with its score.")] = None,
    format: Format = None,
    output: OutputOption = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Score each comment by the share of its replies that are hateful."""
    from enrich.batch import Layout
    from study.agreement.settings import FILE_NAME
    from study.corpus.rows import Corpus
    from study.corpus.sheets import threads_report
    from study.corpus.threads import Replies, describe_threads, read_threads

    out, rows = ReportOutput(output, format, [*files, *replies, scores]), RowOutput(scores, [*files, *replies])
    wanted = {name: "--by" for name in by or () if name != FILE_NAME}
    comments = Corpus(files, Layout(text_column, id_column, None, encoding), wanted)
    found, notes = read_threads(
        comments, Replies(expand(replies), label_column, split_commas(hateful), parent_column, encoding)
    )
    if scores:
        rows.write((thread.row for thread in found), comments)
    out.write(threads_report(describe_threads(found, by or ()) | {"notes": notes}))


@app.command()
def baseline(
    files: Files,
    label_column: LabelColumn,
    text_column: TextColumnOption = None,
    regression: Annotated[bool, typer.Option("--regression", help="The labels are amounts.")] = False,
    emotion_lexicon: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Words with emotion scores, such as the NRC's.")
    ] = None,
    emotion_column: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Ready emotion scores; repeat it or use commas.")
    ] = None,
    seed: Seed = 0,
    format: Format = None,
    output: OutputOption = None,
    input_format: InputFormatOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Cross-validate classical models, beside the best constant guess."""
    need_scikit_learn()
    from enrich.batch import Layout
    from study.corpus.baseline import baseline
    from study.corpus.rows import Corpus
    from study.corpus.sheets import models_report

    out = ReportOutput(output, format, [*files, *(emotion_lexicon or ())], workspace)
    emotions = split_commas(emotion_column)
    wanted = {label_column: "--label-column"} | dict.fromkeys(emotions, "--emotion-column")
    result = baseline(
        Corpus(files, Layout(text_column, None, input_format, encoding), wanted),
        label_column,
        Workspace.locate(workspace),
        regression=regression,
        langs=split_commas(lang),
        emotion_lexicons=emotion_lexicon or (),
        emotion_columns=emotions,
        seed=seed,
    )
    out.write(models_report(result))


@app.command()
def phases(
    files: Files,
    labels: Annotated[Path, typer.Option(metavar="FILE", help="From `study agreement --labels`.")],
    question: Annotated[str, typer.Option(metavar="NAME", help="Whose labels to learn.")],
    phases: Annotated[list[str] | None, typer.Option(metavar="A,B", help="Default: the first and the last.")] = None,
    text_column: TextColumnOption = None,
    id_column: IdColumnOption = None,
    seed: Seed = 0,
    format: Format = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
    lang: LangOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Test whether a later phase's labels, or graph features, make a better model."""
    need_scikit_learn()
    from enrich.batch import Layout
    from study.corpus.phases import compare_phases, read_labellings
    from study.corpus.rows import Corpus
    from study.corpus.sheets import models_report

    out, labellings = (
        ReportOutput(output, format, [*files, labels], workspace),
        read_labellings(labels, question, split_commas(phases)),
    )
    corpus = Corpus(files, Layout(text_column, id_column, None, encoding))
    out.write(models_report(compare_phases(corpus, labellings, Workspace.locate(workspace), split_commas(lang), seed)))
