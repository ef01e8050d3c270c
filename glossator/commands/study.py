"""`glossator study`, and its `agreement` command."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from glossator.commands.options import EncodingOption, OutputOption, note, refuse_overwriting, split_commas
from workspace.errors import GlossatorError
from workspace.files import open_output
from workspace.globs import expand

app = typer.Typer(no_args_is_help=True, help="Run annotation studies and measure agreement.")

ReportFormat = Annotated[
    Literal["text", "json", "html", "csv", "latex"] | None,
    typer.Option("--format", help="Default: by the output's name, else text."),
]
TableOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="For text, CSV and LaTeX: agreement, arms, coefficients, groups, terms, …"),
]


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


@app.command()
def agreement(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Tables or tools' exports; - is a pipe.")],
    post: Annotated[str | None, _option("COLUMN", "The post's id. Default: post.")] = None,
    annotator: Annotated[str | None, _option("COLUMN", "Who answered, or :file. Default: annotator.")] = None,
    answer: Annotated[list[str] | None, _option("COLUMN", "A question's answers; repeat it, or use *.")] = None,
    question: Annotated[str | None, _option("COLUMN", "Which question a row answers, if rows differ.")] = None,
    wide: Annotated[bool, typer.Option("--wide", help="Each --answer column is one annotator.")] = False,
    phase: Annotated[str | None, _option("COLUMN", "The phase, or :file or :folder for its name.")] = None,
    phases: Annotated[list[str] | None, _option("A,B", "The phases in order, if their names do not show it.")] = None,
    group: Annotated[str | None, _option("COLUMN", "The annotator's group.")] = None,
    target_group: Annotated[str | None, _option("GROUP", "The group that the others are compared with.")] = None,
    arm: Annotated[str | None, _option("COLUMN", "The annotator's arm.")] = None,
    control: Annotated[str | None, _option("ARM", "The arm that saw no definitions.")] = None,
    level: Annotated[
        Literal["nominal", "ordinal", "interval", "ratio", "multi", "spans"] | None,
        typer.Option(help="Default: the questionnaire's, else nominal."),
    ] = None,
    order: Annotated[list[str] | None, _option("A,B,C", "The labels from lowest to highest.")] = None,
    merge: Annotated[list[str] | None, _option("A,B=C", "Read the labels A and B as C; repeat it.")] = None,
    missing: Annotated[list[str] | None, _option("LABEL", "Also means no answer, as blank and NA do.")] = None,
    keep_label: Annotated[list[str] | None, _option("LABEL", "Is a label, though it may not look it.")] = None,
    blank_is_none: Annotated[
        bool, typer.Option("--blank-is-none", help="A blank multi-label cell means that no label applies.")
    ] = False,
    duplicates: Annotated[
        Literal["refuse", "first", "last", "drop"] | None,
        typer.Option(help="What to do with repeated answers that differ. Default: refuse."),
    ] = None,
    ids: Annotated[
        Literal["loose", "exact"] | None, typer.Option(help="Default: loose, which ignores letter case and spaces.")
    ] = None,
    questionnaire: Annotated[str | None, _option("NAME_OR_FILE", "Take levels and orders from it.")] = None,
    mapping: Annotated[Path | None, _option("FILE", "These options in TOML, with a rule for each question.")] = None,
    annotators: Annotated[str | None, _option("FILE", "A table of annotators' groups, arms or weights.")] = None,
    posts: Annotated[str | None, _option("FILE", "Enriched posts, or a table of their text or terms.")] = None,
    text: Annotated[str | None, _option("COLUMN", "The post's text, which spans need.")] = None,
    terms: Annotated[str | None, _option("COLUMN", "The terms shown with the post.")] = None,
    focus_terms: Annotated[list[str] | None, _option("A,B", "Test these for steering, not loaded terms.")] = None,
    none_label: Annotated[str | None, _option("LABEL", "Means no target; gives the categories of post.")] = None,
    unclear_label: Annotated[str | None, _option("LABEL", "Means that the target is unclear.")] = None,
    loaded_label: Annotated[str | None, _option("LABEL", "The answer that a loaded sense points to.")] = None,
    primary: Annotated[str | None, _option("QUESTION", "What the verdict is about, or mean.")] = None,
    resamples: Annotated[int | None, _option("N", "Default: 10,000, or 2,000 above 5,000 posts.")] = None,
    seed: Annotated[int | None, _option("N", "For the resamples. Default: 0.")] = None,
    labels: Annotated[Path | None, _option("FILE", "Write majority, soft and Dawid-Skene labels here.")] = None,
    weight: Annotated[str | None, _option("COLUMN", "The weight of the annotator's votes in --labels.")] = None,
    format: ReportFormat = None,
    table: TableOption = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
) -> None:
    """Measure how far annotators agree, and whether that changed between phases or arms."""
    given = dict(locals())
    from study.agreement.analysis import analyse
    from study.agreement.labels import label_rows
    from study.agreement.run import load
    from study.agreement.settings import Settings, make_settings
    from study.report.formats import choose_format, write_labels, write_report

    options = {name: given[name] for name in Settings.__struct_fields__ if given.get(name, False) is not False}
    for name in ("phases", "order", "missing", "focus_terms"):
        options[name] = split_commas(given[name]) or None
    options |= {"answer": answer or None, "keep_label": keep_label or None, "merge": _merges(merge), "labels": None}
    tables = split_commas(table)
    chosen = choose_format(format, output, tables)
    refuse_overwriting([*files, annotators, posts, mapping, questionnaire], [output, labels])
    data = load(expand(files), make_settings(options, mapping), annotators, posts, encoding)
    result = analyse(data)
    if labels:
        with open_output(labels) as out:
            write_labels(out, label_rows(data), labels)
    with open_output(output) as out:
        write_report(out, result, chosen, tables)
    if output or chosen != "text":
        for remark in [*result["notes"], *([result["verdict"]["sentence"]] if output else ())]:
            note(remark)


def _merges(written: list[str] | None) -> dict[str, str] | None:
    merges: dict[str, str] = {}
    for merge in written or ():
        labels, equals, into = merge.partition("=")
        names = split_commas([labels])
        if not names or (len(names) < 2 and not equals):
            raise GlossatorError(f"Cannot read --merge {merge!r}: write OLD=NEW, or A,B=NEW for several labels.")
        merges |= dict.fromkeys(names, into if equals else names[0])
    return merges or None
