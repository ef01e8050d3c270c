"""Whatever a parser is given, it returns a result or an error of its own."""

import gzip
import io
import subprocess
import sys
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg.decisions.log import parse_log
from kg.sources.lexicon_table import read_table
from kg.sources.wiktionary.wikitext import read_page
from ontology.questionnaire import QuestionnaireError, load_questionnaire, shipped
from workspace.errors import GlossatorError
from workspace.settings import Source
from workspace.tables import open_table
from workspace.tables.writer import write_table

READ = """
import sys
from workspace.tables import open_table
with open_table(sys.argv[1]) as table:
    print(len(next(iter(table)).cells["text"]))
"""
DEEP = b"[" * 5000
PIECES = [*(bytes([byte]) for byte in b'\0\xff\r\n\t ",;|[]{}=:#*-0'), b"", b"\\ud83d", b"{{", b"}}", b"9" * 5000, DEEP]
EDITS = st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 6), st.sampled_from(PIECES)), min_size=1, max_size=3)

LEXICON = b'term,definition,labels,lang,forms\nzorp,"A visitor, rudely.",slur,en,zawrp\nglim,A fool.,,en,\n'
DECISION = (
    b'{"action": "add", "term": "zorp", "lang": "en", "meaning": {"definition": "A hat."}, "author": "curator-1", '
    b'"time": "2026-01-01T00:00:00Z", "id": "0123456789ab", "order": 1, "format": 1}\n'
)
PAGE = b"==English==\n===Noun===\n{{en-noun|es}}\n# {{lb|en|slang}} A [[fool|glim]].\n#: {{ux|en|A ''zorp''.}}\n"


def workbook():
    out = io.BytesIO()
    write_table(out, ["term"], [["zorp"]], "xlsx")
    return out.getvalue()


TABLES = {
    "a.csv": LEXICON,
    "a.tsv": LEXICON.replace(b",", b"\t"),
    "a.csv.gz": gzip.compress(LEXICON, mtime=0),
    "a.jsonl": b'{"term": "zorp", "labels": ["slur"]}\n{"term": "glim", "lang": 1}\n',
    "a.json": b'{"term": {"0": "zorp", "1": "glim"}, "definition": {"0": "A hat.", "1": null}}',
    "b.json": b'[{"term": "zorp", "forms": ["zawrp"]}, "glim"]',
    "a.xlsx": workbook(),
}


def damaged(content, edits):
    for place, length, piece in edits:
        place %= len(content) + 1
        content = content[:place] + piece + content[place + length :]
    return content


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


@pytest.mark.parametrize("name", TABLES)
@given(edits=EDITS)
def test_a_damaged_lexicon_in_any_format(folder, name, edits):
    (path := folder / name).write_bytes(damaged(TABLES[name], edits))
    with suppress(GlossatorError):
        assert None not in list(read_table(path, Source("words", "lexicon", str(path))))


@given(edits=EDITS)
def test_a_damaged_questionnaire(folder, edits):
    (path := folder / "questions.toml").write_bytes(damaged(min(shipped().values()).read_bytes(), edits))
    with suppress(QuestionnaireError):
        assert load_questionnaire(path).questions


@given(EDITS)
def test_a_damaged_decision_spares_the_next(edits):
    log = parse_log(damaged(DECISION, edits) + b"\n" + DECISION.replace(b"0123456789ab", b"ba9876543210"))
    assert "ba9876543210" in [decision.id for decision in log.decisions]


@given(EDITS)
def test_damaged_wikitext(edits):
    records = read_page("zorp", damaged(PAGE, edits).decode(errors="replace"), {"English": "en"}, Counter())
    assert {record.word for record in records} <= {"zorp"}


def test_endless_nesting_is_an_ordinary_error(tmp_path):
    assert parse_log(b'{"note": ' + DEEP).damage
    (path := tmp_path / "questions.toml").write_bytes(b"format = " + DEEP)
    with pytest.raises(QuestionnaireError, match="not TOML"):
        load_questionnaire(path)


def test_a_header_below_very_many_empty_rows_is_found(tmp_path):
    (path := tmp_path / "posts.csv").write_text("\n" * 100_000 + "text\nzorp\n")
    with open_table(path) as table:
        assert [row.cells for row in table] == [{"text": "zorp"}]


def test_a_long_first_line_of_plain_text_is_read(tmp_path):
    (path := tmp_path / "posts.txt").write_text("zorp " * 30_000)
    done = subprocess.run([sys.executable, "-c", READ, path], capture_output=True, text=True)  # csv's limit is global
    assert done.stdout == "150000\n", done.stderr
