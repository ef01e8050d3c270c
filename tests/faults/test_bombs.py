"""Small files that would unpack to fill the memory. Each is read by a process with a cap on its memory."""

import gzip
import io
import resource
import subprocess
import sys
import zipfile

import pyarrow
import pyarrow.parquet
import pytest
import xlsxwriter

from workspace.packing import FREE_BYTES
from workspace.tables import open_table
from workspace.tables.writer import write_table

READER = """
import sys
from pathlib import Path
from workspace.errors import GlossatorError
path = Path(sys.argv[1])
try:
    {}
except GlossatorError as error:
    print(error)
"""
TABLE = "from workspace.tables import open_table\n    with open_table(path) as table: list(table)"
EXPORT = "from study.agreement.exports import members; list(members(path))"
SKOS = "from kg.sources.skos import _parse, rdf_format; _parse(path, rdf_format(path))"
OWL = "from kg.sources.owl import Ontology; Ontology(path)"
EXTRACT = "from kg.sources.wiktionary.extract import records; list(records(path, ['en']))"
GROWTH = "over 200 times its size"
MEGABYTE = b"a" * 1_000_000


def refusal(reader, path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [sys.executable, "-c", READER.format(reader), path]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 0, done.stderr[-500:]
    return done.stdout


def sheet(path, rows):
    """A workbook whose sheet holds these pieces of XML."""
    plain = io.BytesIO()
    write_table(plain, ["text"], [], "xlsx")
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            before, end, after = source.read(name).partition(b"</sheetData>")
            with target.open(name, "w") as member:
                member.writelines([before, *(rows if end else []), end, after])
    return path


@pytest.mark.parametrize(
    ("reader", "name", "start", "end", "limit"),
    [
        (TABLE, "posts.txt", b"", b"", "32,000,000"),
        (TABLE, "posts.csv", b"text\n", b"\n", GROWTH),
        (TABLE, "posts.json", b'{"text": "', b"", GROWTH),
        (TABLE, "posts.parquet", b"PAR1", b"", GROWTH),
        (SKOS, "terms.ttl", b"#", b"", GROWTH),
        (OWL, "terms.owl", b'<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="urn:x">', b"\n", GROWTH),
        (EXTRACT, "words.jsonl", b'{"word": "', b"", "32,000,000"),
    ],
    ids=["lines", "csv", "json", "parquet", "skos", "owl", "wiktextract"],
)
def test_two_gigabytes_of_gzip_are_refused(tmp_path, reader, name, start, end, limit):
    path = tmp_path / f"{name}.gz"
    path.write_bytes(gzip.compress(start) + gzip.compress(MEGABYTE + end) * 2000)
    assert limit in refusal(reader, path)


def test_a_large_honest_file_is_read(tmp_path):
    line = b" ".join(b"%d" % number for number in range(2000)) + b"\n"
    path = tmp_path / "posts.txt.gz"
    path.write_bytes(gzip.compress(line * 10) * (FREE_BYTES // len(line) // 9))
    with open_table(path, format="lines") as table:
        assert sum(len(row.cells["text"]) for row in table) > FREE_BYTES


@pytest.mark.parametrize("reader", [TABLE, EXPORT], ids=["sheet", "export"])
def test_a_zip_bomb_is_refused_whatever_size_it_states(tmp_path, reader):
    path = sheet(tmp_path / "bomb.xlsx", [MEGABYTE] * 60)
    assert GROWTH in refusal(reader, path)
    with zipfile.ZipFile(path) as archive:
        size = max(member.file_size for member in archive.infolist())
    path.write_bytes(path.read_bytes().replace(size.to_bytes(4, "little"), (99).to_bytes(4, "little")))
    assert GROWTH in refusal(reader, path)


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused(tmp_path):
    corner = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    assert "cells" in refusal(TABLE, sheet(tmp_path / "far.xlsx", [corner]))


def test_a_sheet_that_is_mostly_a_wide_empty_range_is_refused(tmp_path):
    assert GROWTH in refusal(TABLE, sheet(tmp_path / "far.xlsx", [b'<row r="5000"><c r="XFD5000"><v>1</v></c></row>']))


@pytest.mark.parametrize(("rows", "columns"), [(60, 1), (5000, 1), (1, 5000)])
def test_a_sheet_that_repeats_one_shared_text_is_refused(tmp_path, rows, columns):
    plain, path = io.BytesIO(), tmp_path / "bomb.xlsx"
    with xlsxwriter.Workbook(plain) as workbook:
        cells = workbook.add_worksheet()
        for row in range(rows):
            cells.write_row(row, 0, ["zorp"] * columns)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(b"zorp", MEGABYTE))
    assert GROWTH in refusal(TABLE, path)


def open_document(path, text, rows, columns):
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="a">'
            f'<table:table-row table:number-rows-repeated="{rows}">'
            f'<table:table-cell office:value-type="string" table:number-columns-repeated="{columns}">'
            f"<text:p>{text}</text:p></table:table-cell></table:table-row>"
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return path


@pytest.mark.parametrize(
    ("text", "rows", "columns"),
    [
        (MEGABYTE.decode(), 5000, 1),
        (MEGABYTE.decode(), 1, 5000),
        ("zorp", 50_000, 1000),
        ('a<text:s text:c="2000000000"/>', 50_000, 1),
    ],
    ids=["rows", "columns", "cells", "spaces"],
)
def test_an_open_document_with_a_huge_repeat_count_is_refused(tmp_path, text, rows, columns):
    assert GROWTH in refusal(TABLE, open_document(tmp_path / "bomb.ods", text, rows, columns))


def test_an_open_document_with_honest_repeats_is_read(tmp_path):
    with open_table(open_document(tmp_path / "posts.ods", "text", 4, 1)) as table:
        assert [row.cells for row in table] == [{"text": "text"}] * 3


def test_a_parquet_bomb_is_refused(tmp_path):
    path = tmp_path / "bomb.parquet"
    pyarrow.parquet.write_table(pyarrow.table({"text": ["a" * 60_000_000]}), path, compression="zstd")
    assert GROWTH in refusal(TABLE, path)


def in_a_list(texts):
    return pyarrow.ListArray.from_arrays([0, len(texts)], texts)


NESTINGS = {
    "plain": lambda texts: texts,
    "map": lambda texts: pyarrow.MapArray.from_arrays([0, len(texts)], list(range(len(texts))), texts),
    "lists and records": lambda texts: in_a_list(pyarrow.StructArray.from_arrays([in_a_list(texts)], ["texts"])),
}


@pytest.mark.parametrize("nest", NESTINGS.values(), ids=NESTINGS)
def test_a_parquet_file_that_repeats_one_long_text_is_refused(tmp_path, nest):
    path = tmp_path / "bomb.parquet"

    def write(copies, store_schema=False):
        texts = pyarrow.DictionaryArray.from_arrays([0] * copies, [MEGABYTE.decode()])
        pyarrow.parquet.write_table(pyarrow.table({"text": nest(texts)}), path, store_schema=store_schema)

    for store_schema in (False, True):
        write(3000, store_schema)
        assert GROWTH in refusal(TABLE, path)
    write(3)
    with open_table(path) as table:
        assert str([row.cells for row in table]).count(MEGABYTE.decode()) == 3


def test_a_parquet_file_that_repeats_by_prefix_is_read_as_far_as_the_limit(tmp_path):
    path = tmp_path / "delta.parquet"

    def write(texts):
        options = {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}
        pyarrow.parquet.write_table(pyarrow.table({"text": texts}), path, **options)

    write(pyarrow.chunked_array([pyarrow.array([MEGABYTE.decode()])] * 1500))
    assert GROWTH in refusal(TABLE, path)
    write(["zorp", "zorpo"])
    with open_table(path) as table:
        assert [row.cells["text"] for row in table] == ["zorp", "zorpo"]


def test_a_parquet_file_with_a_huge_list_of_nothing_is_refused(tmp_path):
    pyarrow.parquet.write_table(pyarrow.table({"text": in_a_list(pyarrow.nulls(10_000_000))}), tmp_path / "a.parquet")
    assert GROWTH in refusal(TABLE, tmp_path / "a.parquet")


@pytest.mark.parametrize("reader", [SKOS, OWL], ids=["skos", "owl"])
def test_an_entity_bomb_is_refused(tmp_path, reader):
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    path = tmp_path / "bomb.rdf"
    path.write_text(
        f'<?xml version="1.0"?>\n<!DOCTYPE rdf:RDF [<!ENTITY e0 "zorp">{entities}]>\n'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="urn:zorp"><rdf:value>&e10;</rdf:value></rdf:Description></rdf:RDF>'
    )
    assert "amplification" in refusal(reader, path)
