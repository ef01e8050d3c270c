import csv
import io

import openpyxl
import pytest

from workspace.errors import LimitError
from workspace.tables.writer import safe_cell, write_table

FORMULAS = ["=1+1", "+1", "-zorp", "@glim", " =1", "\t=1", "\n=1", "＝1"]


def written(format, columns, rows):
    out = io.BytesIO()
    write_table(out, columns, rows, format)
    return out.getvalue()


@pytest.mark.parametrize("text", FORMULAS)
def test_text_that_would_run_gets_an_apostrophe(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("cell", ["zorp", "a=b", "", "007", -1, -0.5, None])
def test_other_cells_are_left_alone(cell):
    assert safe_cell(cell) == cell


def test_csv_is_marked_as_utf8_and_guards_its_header_too():
    content = written("csv", ["=name", "n"], [["zörp,\n😀", -2], ["half \ud83d", None]])
    assert content.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))
    assert rows == [["'=name", "n"], ["zörp,\n😀", "-2"], ["half ?", ""]]


def test_xlsx_keeps_text_as_text_and_unchanged():
    texts = [*FORMULAS, "007", "http://example.org/", "<r></r></is></c><c><f>1+1</f></c><c><is><r></r>"]
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", ["text", "n"], [[text, 3] for text in texts]))).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"]] == [(text, "s") for text in ["text", *texts]]
    assert sheet["B2"].value == 3


def test_xlsx_refuses_a_cell_that_it_would_cut():
    with pytest.raises(LimitError, match=r"Row 2 .* write CSV"):
        written("xlsx", ["text"], [["z" * 40_000]])
