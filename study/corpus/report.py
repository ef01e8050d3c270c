"""A result as text, JSON, a table or a page with plots."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO, NamedTuple

from jinja2 import ChoiceLoader, FileSystemLoader

from ontology.posts import to_json
from study.report.formats import aligned_lines, wrapped_text
from study.report.sheets import Json, Number, Sheet
from workspace.tables.writer import write_table
from workspace.terminal import printable

MOST_PLOTTED = 30


class Plot(NamedTuple):
    """One column of a sheet, as bars or, if it has intervals, as points. A dashed line marks `reference`."""

    column: int
    reference: float | None = None


@dataclass(frozen=True)
class Report:
    """`result` is the JSON. The first sheet is the one that CSV holds, unless `flat` is given."""

    title: str
    result: Json
    lead: list[str]
    sheets: list[Sheet]
    plots: dict[str, Plot] = field(default_factory=dict)  # by the name of the sheet
    flat: Sheet | None = None


def write_report(out: BinaryIO, report: Report, format: str) -> None:
    sheets = [sheet for sheet in report.sheets if sheet.rows]
    if format == "json":
        out.write(to_json(report.result) + b"\n")
    elif format == "csv":
        write_table(out, *(report.flat or report.sheets[0]).spread(), "csv")
    elif format == "html":
        out.write(_page(report, sheets).encode(errors="replace"))
    else:
        tables = (
            "\n".join([sheet.title, *aligned_lines(sheet), wrapped_text(sheet.note)]).rstrip() for sheet in sheets
        )
        out.write(printable("\n\n".join([wrapped_text(" ".join(report.lead)), *tables]) + "\n").encode())


def _page(report: Report, sheets: list[Sheet]) -> str:
    from study.report.page import TEMPLATES

    loaders = filter(None, (FileSystemLoader(Path(__file__).with_name("templates")), TEMPLATES.loader))
    template = TEMPLATES.overlay(loader=ChoiceLoader(list(loaders))).get_template("corpus.html")
    plots = {sheet.name: _placed(sheet, report.plots[sheet.name]) for sheet in sheets if sheet.name in report.plots}
    return template.render(report=report, sheets=sheets, plots=plots)


def _placed(sheet: Sheet, plot: Plot) -> Json:
    """Positions from 0 to 1 along the axis. Bars start at zero; points need not."""
    rows = []
    for row in sheet.rows[:MOST_PLOTTED]:
        cell = row[plot.column]
        value, ends = (cell.value or 0, cell.interval or []) if isinstance(cell, Number) else (float(cell), [])
        rows.append((row[0], f"{cell:,}" if isinstance(cell, int) else str(cell), value, ends))
    values = [plot.reference or 0, *(end for *_, value, ends in rows for end in (value, *ends))]
    low, span = min(values), max(values) - min(values) or 1
    return {
        "axis": sheet.columns[plot.column],
        "reference": None if plot.reference is None else {"x": (plot.reference - low) / span, "value": plot.reference},
        "rows": [
            {"name": name, "figure": figure, "x": (value - low) / span, "ends": [(end - low) / span for end in ends]}
            for name, figure, value, ends in rows
        ],
    }
