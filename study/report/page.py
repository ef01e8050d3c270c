"""The report as one HTML page, which needs no other file and runs no script."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from study.report import figures
from study.report.sheets import TABLES, Json, Number, phase_name, sheet, undefined

TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 2) if isinstance(value, float) else value,
)
TEMPLATES.globals |= {"shade": figures.shade, "flows": figures.flows, "Number": Number}
TEMPLATES.filters["phase"] = phase_name


def render_page(result: Json) -> str:
    return TEMPLATES.get_template("report.html").render(
        result=result,
        sheets={name: sheet(result, name) for name in TABLES if name != "pairwise"},
        forests=figures.forests(result),
        heat_maps=figures.heat_maps(result),
        matrices=figures.annotator_matrices(result),
        undefined=undefined(result),
    )
