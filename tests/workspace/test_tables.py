import csv
import gzip
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspace.errors import GlossatorError, LimitError
from workspace.tables import as_text, open_table

RIGHT = [{"id": "007", "text": "a zorp, again"}, {"id": "1269431928295391232", "text": "NA"}]
CLEAN = 'id,text\n007,"a zorp, again"\n1269431928295391232,NA\n'
LINES = "".join(json.dumps(row) + "\n" for row in RIGHT)


def read(tmp_path, name, content, **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with open_table(path, expect=["id", "text"], **options) as table:
        names = {name: table.require(name, "--column") for name in ("id", "text") if table.find(name)}
        return [{name: as_text(row.cells[column]) for name, column in names.items()} for row in table]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("no-extension", CLEAN),
        ("bom.CSV", "\ufeff" + CLEAN),
        ("windows.csv", CLEAN.replace("\n", "\r\n")),
        ("old-mac.csv", CLEAN.replace("\n", "\r")),
        ("semicolons.csv", "id;text\n007;a zorp, again\n1269431928295391232;NA\n"),
        ("tabs.txt", "id\ttext\n007\ta zorp, again\n1269431928295391232\tNA\n"),
        ("excel.csv", "sep=|\nid|text\n007|a zorp, again\n1269431928295391232|NA\n"),
        ("padded.csv", 'id, text\n007, "a zorp, again"\n1269431928295391232, NA\n'),
        ("names.csv", CLEAN.replace("id,text", " ID ,Text ")),
        ("title.csv", "Posts, March\n\n" + CLEAN),
        ("notes.csv", "Exported,2024-03-01\nBy,the archive\n" + CLEAN),
        ("empty-rows.csv", CLEAN.replace("\n1", "\n\n,\n  \n1") + ",\n\n"),
        ("fenced.csv", f"```csv\n{CLEAN}```\n"),
        ("trailing.csv", CLEAN.replace("\n", ",\n")),
        ("packed.csv.gz", gzip.compress(CLEAN.encode())),
        ("packed-unnamed", gzip.compress(LINES.encode())),
        ("posts.jsonl", LINES + "\n"),
        ("lines-as.json", LINES),
        ("array.json", json.dumps(RIGHT, indent=2)),
        ("array-as.jsonl", json.dumps(RIGHT)),
        ("wrapped.json", json.dumps({"count": 2, "posts": RIGHT})),
        ("number.jsonl", LINES.replace('"1269431928295391232"', "1269431928295391232")),
        ("frame.json", json.dumps({key: {str(n): row[key] for n, row in enumerate(RIGHT)} for key in RIGHT[0]})),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, name, content):
    assert read(tmp_path, name, content) == RIGHT


def test_parquet(tmp_path):
    content = io.BytesIO()
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RIGHT), content)
    assert read(tmp_path, "posts.parquet", content.getvalue()) == RIGHT
    assert read(tmp_path, "posts.parquet.gz", gzip.compress(content.getvalue())) == RIGHT


def test_parquet_times_that_python_cannot_hold(tmp_path):
    def posted_at(count, unit):
        content = io.BytesIO()
        times = pyarrow.array([count], pyarrow.timestamp(unit, "UTC"))
        pyarrow.parquet.write_table(pyarrow.table({"id": times, "text": ["zorp"]}), content)
        return read(tmp_path, "posts.parquet", content.getvalue())[0]["id"]

    assert posted_at(1_700_000_000_123_456_789, "ns") == "2023-11-14 22:13:20.123456+00:00"
    with pytest.raises(GlossatorError, match="cannot be read: leave out its column"):
        posted_at(10**15, "ms")


def test_a_workbook_is_read_from_the_sheet_with_the_table(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Data")
    for cells in (["March"], [], ["id", "text"], *(list(row.values()) for row in RIGHT), [], [12, 3.5]):
        sheet.append(cells)
    content = io.BytesIO()
    workbook.save(content)
    assert read(tmp_path, "posts.xlsx", content.getvalue()) == [*RIGHT, {"id": "12", "text": "3.5"}]


@pytest.mark.parametrize("text", ["hello, there\nwell, now\n", "[deleted]\n{sic} yes\n", '"So," she said\nno\n'])
def test_prose_is_one_post_a_line(tmp_path, text):
    assert read(tmp_path, "posts.txt", text) == [{"text": line} for line in text.splitlines()]


def test_a_data_cell_that_looks_like_a_column_name_is_not_the_header(tmp_path):
    (tmp_path / "a.csv").write_text("kind,words\ntext,hello\nimage,there\n")
    with open_table(tmp_path / "a.csv", expect=["text"]) as table:
        assert (table.columns, len(list(table))) == (["kind", "words"], 2)


def test_a_late_note_under_an_unnamed_column_is_kept(tmp_path):
    (tmp_path / "a.csv").write_text("id,text,\n" + "1,zorp,\n" * 60 + "2,glim,check\n")
    with open_table(tmp_path / "a.csv") as table:
        assert list(table)[-1].cells == {"id": "2", "text": "glim", "column 3": "check"}


def test_unquoted_tsv_keeps_its_quotation_marks(tmp_path):
    rows = read(tmp_path, "a.tsv", 'id\ttext\n1\t"Well" he said\n2\t"never closed\n3\tfine\n')
    assert [row["text"] for row in rows] == ['"Well" he said', '"never closed', "fine"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,text\n1,fine\n2,one, too many\n", "row 3: it has 3 cells under 2"),
        ("a.csv", 'id,text\n1,"never closed\n2,lost\n', "row 2: a quoted cell"),
        ("a.csv", "id,text\n1,café\n".encode("cp1252"), "not UTF-8 text.*--encoding"),
        ("a.csv", CLEAN.encode("utf-16"), "not UTF-8 text"),
        ("a.jsonl", LINES + '{"id": 3, "te', "row 3: it is not valid JSON"),
        ("a.json", json.dumps(RIGHT)[:-1], "item 2: .*ends early"),
        ("a.json", json.dumps(RIGHT) * 2, "more text after"),
        ("a.csv.gz", gzip.compress(CLEAN.encode())[:-12], "incomplete gzip"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a readable spreadsheet"),
        ("a.parquet", b"PAR1 cut short", "not a whole Parquet"),
    ],
)
def test_a_bad_file_gets_a_message_naming_the_cause(tmp_path, name, content, message):
    with pytest.raises(GlossatorError, match=message):
        read(tmp_path, name, content)


def test_another_encoding_can_be_named(tmp_path):
    assert read(tmp_path, "a.csv", CLEAN.encode("utf-16"), encoding="utf-16") == RIGHT


def test_an_endless_line_is_refused(tmp_path):
    with pytest.raises(LimitError, match="line of over"):
        read(tmp_path, "a.txt.gz", gzip.compress(b"a" * 40_000_000, 1))


def test_an_array_longer_than_one_read_is_streamed_whole(tmp_path):
    rows = [{"id": str(number), "text": "é" * (number % 500)} for number in range(6000)]
    assert read(tmp_path, "a.json", json.dumps(rows)) == rows


@given(st.lists(st.text(st.characters(codec="utf-8")), max_size=6), st.sampled_from(",;\t|"))
def test_whatever_a_csv_writer_saves_comes_back(tmp_path_factory, texts, separator):
    rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    content = io.StringIO(newline="")
    writer = csv.DictWriter(content, ["id", "text"], delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    assert read(tmp_path_factory.mktemp("csv"), "a.csv", content.getvalue()) == rows
