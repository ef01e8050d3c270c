"""Writing a result, or the labels that come of it."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from ontology.posts import to_json
from study.report.sheets import TABLES, Cell, Json, Sheet, sheet, undefined
from workspace.errors import GlossatorError
from workspace.files import format_suffix
from workspace.tables import writer
from workspace.terminal import printable

SUFFIXES = {".json": "json", ".html": "html", ".htm": "html", ".csv": "csv", ".tex": "latex", ".txt": "text"}
SIMULATED = "Simulated: these answers come from synthetic annotators."

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': "''"},
    **{"−": "$-$", "–": "--", "’": "'", "“": "``", "”": "''", "α": r"$\alpha$"},
}


def choose_format(format: str | None, output: Path | None, tables: Sequence[str] = ()) -> str:
    """The format asked for, or else the one that the output's name implies. Call it before the long work."""
    suffix = format_suffix(output)
    format = format or SUFFIXES.get(suffix or ".txt")
    if format not in FORMATS:
        raise GlossatorError(f"Choose a format with --format: {', '.join(FORMATS)}.")
    if unknown := [name for name in tables if name not in TABLES]:
        raise GlossatorError(f"There is no table {unknown[0]!r}: choose from {', '.join(TABLES)}.")
    if format == "csv" and len(tables) > 1:
        raise GlossatorError("A CSV file holds one table: give --table once.")
    return format


def write_report(out: BinaryIO, result: Json, format: str, tables: Sequence[str] = ()) -> None:
    """`tables` chooses among TABLES for text, CSV and LaTeX; JSON and the page always hold everything."""
    FORMATS[format](out, result, tables)


def write_labels(out: BinaryIO, rows: Iterable[Json], path: Path) -> None:
    """JSON Lines if the name says so, and otherwise a table, whose soft labels read `no=0.25;yes=0.75`."""
    suffixes = [suffix.lower() for suffix in path.suffixes]
    if ".jsonl" in suffixes:
        out.writelines(to_json(row) + b"\n" for row in rows)
        return

    def flat(row: Json) -> Json:
        soft = ";".join(f"{label}={share:.4g}" for label, share in row["soft"].items() if share)
        numbers = {name: label_cell(row[name]) for name in ("majority", "dawid_skene")}
        return row | numbers | {"tied": ";".join(row["tied"]), "soft": soft}

    columns = ["post", "phase", "question", "answers", "majority", "tied", "soft", "dawid_skene", "probability"]
    cells = ([row[column] for column in columns] for row in map(flat, rows))
    writer.write_table(out, columns, cells, "xlsx" if ".xlsx" in suffixes else "csv")


def label_cell(label: str | None) -> writer.Cell:
    """A negative label stays a number, which as text would be guarded as a formula."""
    return json.loads(label) if label and re.fullmatch(r"-[1-9]\d*|-(0|[1-9]\d*)\.\d+", label) else label


def _chosen(result: Json, tables: Sequence[str], usual: Iterable[str]) -> list[Sheet]:
    sheets = [sheet(result, name) for name in tables or usual]
    if empty := [each.name for each in sheets if tables and not each.rows]:
        having = ", ".join(name for name in TABLES if sheet(result, name).rows)
        raise GlossatorError(f"These answers and options give no {empty[0]!r} table. They give: {having}.")
    return [each for each in sheets if each.rows]


def _json(out: BinaryIO, result: Json, tables: Sequence[str]) -> None:
    out.write(to_json(result) + b"\n")


def _html(out: BinaryIO, result: Json, tables: Sequence[str]) -> None:
    from study.report.page import render_page

    out.write(render_page(result).encode(errors="replace"))


def _csv(out: BinaryIO, result: Json, tables: Sequence[str]) -> None:
    (table,) = _chosen(result, tables, ["agreement"])
    columns, rows = table.spread()
    if result.get("simulated"):
        columns, rows = [*columns, "Simulated"], [[*row, "yes"] for row in rows]
    writer.write_table(out, columns, rows, "csv")


def _latex(out: BinaryIO, result: Json, tables: Sequence[str]) -> None:
    def escaped(cell: Cell) -> str:
        return "".join(_LATEX.get(character, character) for character in _one_line(cell))

    parts = ["% Needs \\usepackage{booktabs,longtable}."]
    for table in _chosen(result, tables, [name for name in TABLES if name != "pairwise"]):
        caption = f"{table.title}. {table.note} {SIMULATED if result.get('simulated') else ''}"
        layout = ["r" if numeric else "l" for numeric in table.numeric]
        if any(isinstance(row[-1], str) and len(row[-1]) > 25 for row in table.rows):
            layout[-1] = r"p{0.2\linewidth}" if len(layout) > 5 else r"p{0.5\linewidth}"
        parts += [
            f"\n{{\\{'scriptsize' if len(layout) > 5 else 'small'}\\setlength{{\\tabcolsep}}{{3pt}}",
            f"\\begin{{longtable}}{{{''.join(layout)}}}",
            f"\\caption{{{escaped(caption)}}}\\label{{tab:{table.name}}}\\\\",
            *(head := ["\\toprule", " & ".join(map(escaped, table.columns)) + " \\\\", "\\midrule"]),
            *("\\endfirsthead", *head, "\\endhead"),
            *(" & ".join(map(escaped, row)) + " \\\\" for row in table.rows),
            "\\bottomrule\n\\end{longtable}}",
        ]
    out.write(("\n".join(parts) + "\n").encode(errors="replace"))


def _text(out: BinaryIO, result: Json, tables: Sequence[str]) -> None:
    design = result["design"]
    parts = [SIMULATED] if result.get("simulated") else []
    parts.append(wrapped_text(result["verdict"]["sentence"]))
    parts.append(f"{design['posts']:,} posts, {design['annotators']:,} annotators, {design['answers']:,} answers.")
    brief = len(result["questions"]) <= 5
    for table in _chosen(result, tables, ["agreement", "arms", *["coefficients", "groups"] * brief]):
        parts.append("\n".join([table.title, *aligned_lines(table), wrapped_text(table.note)]).rstrip())
    remarks = [*([result["dropouts"]["sentence"]] if result["dropouts"] else ()), *undefined(result)]
    parts.append("\n".join(wrapped_text(remark, "- ") for remark in remarks + result["caveats"] + result["notes"]))
    parts.append("More: --table NAME, or the whole report with -o report.html.")
    out.write(printable("\n\n".join(filter(None, parts)) + "\n").encode())


def aligned_lines(table: Sheet) -> list[str]:
    rows = [list(map(_one_line, table.columns)), *(list(map(_one_line, row)) for row in table.rows)]
    widths = [max(map(_width, cells)) for cells in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])

    def padded(cell: str, width: int, numeric: bool) -> str:
        padding = " " * (width - _width(cell))
        return padding + cell if numeric else cell + padding

    numeric = table.numeric
    return ["  ".join(map(padded, row, widths, numeric)).rstrip() for row in rows]


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF") for c in text)


def _one_line(cell: Cell) -> str:
    return printable(" ".join(str(cell).split()))


def wrapped_text(text: str, bullet: str = "") -> str:
    return textwrap.fill(text, 100, initial_indent=bullet, subsequent_indent=" " * len(bullet), break_on_hyphens=False)


FORMATS: dict[str, Callable[[BinaryIO, Json, Sequence[str]], None]] = {
    "text": _text,
    "json": _json,
    "html": _html,
    "csv": _csv,
    "latex": _latex,
}
