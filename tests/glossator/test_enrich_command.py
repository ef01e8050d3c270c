import gzip
import json
import subprocess
import sys
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
import spacy

from api.app import create_app
from glossator import Enricher

POSTS = """ID,Tweet,label
007,those z0rps,hate
,NA,none
1269431928295391232,"=<script>alert(1)</script> glim\r
folk",x
4,,
"""
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "posts.csv").write_text(POSTS, newline="")
    return tmp_path / "posts.csv"


def lines(text):
    return [json.loads(line) for line in text.split("\n") if line]


def test_one_result_per_row_with_ids_as_text_and_other_columns_as_meta(run, zorp, posts):
    found = lines(run("enrich", posts, workspace=zorp).stdout)
    assert [(post["id"], len(post["mentions"])) for post in found] == [
        ("007", 1),
        ("2", 0),
        ("1269431928295391232", 1),
        ("4", 0),
    ]
    assert (found[1]["text"], found[1]["meta"]) == ("NA", {"label": "none"})
    assert found[0]["mentions"][0]["senses"][0]["definition"] == "An invented insult for a visitor from space."


def test_every_interface_returns_the_same_post(run, zorp):
    text = "😀 the z0rps and Glim-Folk joined IS"
    expected = Enricher(zorp.root).enrich(text).to_dict()
    assert len(expected["mentions"]) == 3
    assert lines(run("enrich", "--text", text, workspace=zorp).stdout) == [expected]
    assert create_app(zorp).test_client().post("/v1/enrich", json={"text": text}).json == expected
    nlp = spacy.blank("en")
    nlp.add_pipe("glossator", config={"workspace": str(zorp.root)})
    for doc in (nlp(text), *nlp.pipe([text])):
        assert doc._.glossator == expected
        assert [(span.text, span.label_) for span in doc.spans["glossator"]][1] == ("Glim-Folk", "glim folk")


@pytest.mark.parametrize("piped", [POSTS.encode(), gzip.compress(POSTS.encode())])
def test_a_pipe_gives_what_the_file_gives(run, zorp, posts, piped):
    expected = run("enrich", posts, workspace=zorp, encoding=None).stdout
    assert run("enrich", "-", workspace=zorp, input=piped, encoding=None).stdout == expected


def test_workers_give_the_same_output_in_order(run, zorp, tmp_path):
    (tmp_path / "many.txt").write_text(
        "".join(f"post {number} on z{'o' * (number % 4)}rps\n" for number in range(12_000))
    )
    alone, shared = (
        run("enrich", tmp_path / "many.txt", "--workers", count, workspace=zorp).stdout for count in (1, 2)
    )
    assert alone == shared and alone.count("\n") == 12_000


@pytest.mark.parametrize("format", ["jsonl", "label-studio"])
def test_workers_keep_odd_texts_and_columns(run, zorp, tmp_path, format):
    odd = ['"\\udc00"', "1e400", str(10**30), "[" * 700 + "]" * 700]
    rows = [f'{{"text": "glim \\ud83d folk z0rp\\u0000", "odd": {value}}}' for value in odd]
    (tmp_path / "a.jsonl").write_text("\n".join([*rows, "{"]))
    columns = {"text": ["zorp"], "day": [date(2020, 1, 2)], "sum": [Decimal("1.50")], "raw": [b"\xff"]}
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "b.parquet")
    alone, shared = (
        run("enrich", tmp_path / "*", "--format", format, "--workers", count, workspace=zorp, check=False)
        for count in (1, 2)
    )
    assert (alone.stdout, alone.stderr, 1) == (shared.stdout, shared.stderr, shared.returncode)
    assert shared.stdout.count("z0rp\\u0000" if format == "jsonl" else "z0rp\ufffd") >= 4
    assert "1 of the posts" in shared.stderr


def test_a_glob_never_reads_the_output(run, zorp, tmp_path):
    (tmp_path / "deep").mkdir()
    for name in ("deep/b", "a"):
        (tmp_path / f"{name}.jsonl").write_text(f'{{"text": "zorp {name}"}}\n')
    pattern, output = tmp_path / "**/*.jsonl", tmp_path / "out.jsonl"
    for _ in range(2):
        run("enrich", pattern, "-o", output, workspace=zorp)
        found = lines(output.read_text())
        assert [(post["id"], post["text"]) for post in found] == [("1", "zorp a"), ("2", "zorp deep/b")]
    for name, code in ((pattern, 0), (output, 1)):
        with output.open("a") as out:
            command = [sys.executable, "-m", "glossator", "enrich", name, "--workspace", zorp.root]
            assert subprocess.run(command, stdout=out, timeout=120).returncode == code
        assert lines(output.read_text()) == found * 2


def test_corpus_commands_take_a_glob(run, zorp, tmp_path):
    for name in "ba":
        (tmp_path / f"{name}.txt").write_text(f"zorp {name}\nnothing\n")
    kept = lines(run("corpus", "filter", tmp_path / "*.txt", workspace=zorp).stdout)
    assert [row["text"] for row in kept] == ["zorp a", "zorp b"]


def test_agreement_takes_a_glob(run, tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.csv").write_text(f"post,who,hate\n1,{name},yes\n2,{name},no\n")
    columns = ("--post", "post", "--annotator", "who", "--answer", "hate", "--format", "json")
    result = json.loads(run("study", "agreement", tmp_path / "*.csv", *columns).stdout)
    assert result["questions"][0]["phases"][0]["alpha"] == 1


def test_an_unclear_text_column_is_asked_for(run, zorp, tmp_path):
    (tmp_path / "a.csv").write_text("post,reply\nglim,zorp\n")
    failed = run("enrich", tmp_path / "a.csv", workspace=zorp, check=False)
    assert (failed.returncode, failed.stdout) == (1, "") and "--text-column: 'post', 'reply'" in failed.stderr
    assert (
        lines(run("enrich", tmp_path / "a.csv", "--text-column", "Reply", workspace=zorp).stdout)[0]["text"] == "zorp"
    )


def test_a_bad_row_keeps_its_place_and_fails_the_command(run, zorp, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "zorp \\ud83d"}\n{"text": \n{"body": "x"}\n{"text": null}\n')
    failed = run("enrich", tmp_path / "a.jsonl", workspace=zorp, check=False)
    found = lines(failed.stdout)
    assert [post.get("error", "")[:5] for post in found] == ["", "row 2", "row 3", ""]
    assert (failed.returncode, found[0]["text"]) == (1, "zorp \ud83d")


def test_an_output_appears_only_when_complete(run, zorp, posts, tmp_path):
    (tmp_path / "cut.txt.gz").write_bytes(gzip.compress(b"zorp\n" * 400_000)[:-9])
    failed = run("enrich", posts, tmp_path / "cut.txt.gz", "-o", tmp_path / "out.jsonl", workspace=zorp, check=False)
    assert failed.returncode == 1 and sorted(path.name for path in tmp_path.iterdir()) == ["cut.txt.gz", "posts.csv"]


def test_an_input_is_never_overwritten(run, zorp, posts):
    assert run("enrich", posts, "-o", posts, workspace=zorp, check=False).returncode == 1
    assert posts.read_bytes() == POSTS.encode()


def test_text_shows_definitions_but_no_scores_labels_or_control_codes(run, zorp, posts):
    shown = run("enrich", posts, "--format", "text", workspace=zorp).stdout
    assert shown.startswith(
        "007: those [z0rps]\n  zorp (slur): An invented insult for a visitor from space. [lexicon]\n"
    )
    assert "hate" not in shown
    assert "label: hate" in run("enrich", posts, "--format", "text", "--column", "label", workspace=zorp).stdout
    assert "\x1b" not in run("enrich", "--text", "\x1b[2J zorp", "--format", "text", workspace=zorp).stdout


def test_the_example_posts_read_as_the_readme_says(run):
    found = lines(run("enrich", EXAMPLES / "posts.csv").stdout)
    defined = [[mention["term"] for mention in post["mentions"] if mention["show"] == "define"] for post in found]
    assert defined == [[], ["kebab"], ["incel", "foid"], [], ["thot"], ["(((…)))"], [], ["enby"]]


@pytest.mark.real
def test_the_page_underlines_terms_keeps_text_as_text_and_loads_nothing(run, zorp, posts, tmp_path, browser):
    run("enrich", posts, "-o", tmp_path / "posts.html", workspace=zorp)
    page = browser.new_page()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "posts.html").as_uri())
    assert page.locator("mark").all_inner_texts() == ["z0rps", "glim\nfolk"]
    assert "=<script>alert(1)</script>" in page.inner_text("main") and "hate" not in page.inner_text("main")
    assert "visitor from space" in page.locator(".glossary").first.inner_text()
    assert len(requests) == 1
