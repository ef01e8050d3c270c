"""What the `glossator corpus` commands share."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glossator.commands.options import note, refuse_overwriting
from workspace.errors import GlossatorError
from workspace.files import format_suffix, open_output

if TYPE_CHECKING:
    from study.corpus.report import Report
    from study.corpus.rows import Cells, Corpus

Files = Annotated[list[str], typer.Argument(metavar="FILE...", help="Posts, or a quoted glob; - reads a pipe.")]
LabelColumn = Annotated[str, typer.Option(metavar="NAME", help="The posts' labels.")]
AnyLabelColumn = Annotated[str | None, typer.Option(metavar="NAME", help="The posts' labels.")]
Seed = Annotated[int, typer.Option(min=0, max=2**32 - 1, metavar="N", help="The same seed gives the same result.")]
KeepDuplicates = Annotated[bool, typer.Option("--keep-duplicates", help="Keep copies and retweets of a post.")]
Terms = Annotated[list[str] | None, typer.Option("--term", metavar="TERM", help="Only this term; repeat it.")]
Labels = Annotated[
    list[str] | None, typer.Option("--label", metavar="LABEL", help="Only senses with it: slur, coded, loaded, …")
]
Targets = Annotated[
    list[str] | None, typer.Option("--target", metavar="GROUP", help="Only senses about it, or a group within it.")
]
Pronouns = Annotated[bool, typer.Option("--pronouns", help="Also mark us and them.")]
MarkerFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Your own markers: columns term and marker.")]
Rows = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help=".jsonl, .csv or .xlsx. Default: JSONL, printed.")
]
Format = Annotated[
    Literal["text", "json", "html", "csv"] | None, typer.Option(help="Default: by the output's name, else text.")
]


def need_scikit_learn() -> None:
    if not importlib.util.find_spec("sklearn"):
        raise GlossatorError("This needs scikit-learn: run `pip install '.[baselines]'`.")


class RowOutput:
    """Checks the destination when it is made, before the long work."""

    def __init__(self, path: Path | None, inputs: Iterable[str | Path | None], workspace: Path | None = None) -> None:
        from study.corpus.rows import row_format

        refuse_overwriting(inputs, [path], workspace)
        self._path, self._format = path, row_format(path)

    def write(self, rows: "Iterable[Cells]", corpus: "Corpus") -> None:
        from study.corpus.rows import write_rows

        with open_output(self._path) as out:
            write_rows(out, rows, self._format, corpus.columns)


class ReportOutput:
    """Checks the destination when it is made, before the long work."""

    def __init__(
        self, path: Path | None, format: str | None, inputs: Iterable[str | Path | None], workspace: Path | None = None
    ) -> None:
        from study.report.formats import SUFFIXES

        refuse_overwriting(inputs, [path], workspace)
        suffix = format_suffix(path)
        self._path, self._format = path, format or SUFFIXES.get(suffix or ".txt", "")
        if self._format not in ("text", "json", "html", "csv"):
            raise GlossatorError("Choose a format with --format: text, json, html, csv.")

    def write(self, report: "Report") -> None:
        from study.corpus.report import write_report

        with open_output(self._path) as out:
            write_report(out, report, self._format)
        if self._path or self._format != "text":
            note(" ".join(report.lead))
