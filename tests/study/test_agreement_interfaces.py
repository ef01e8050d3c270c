"""The command, Python and HTTP, and the reports that they write."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import msgspec
import pyarrow
import pytest

from api.agreement import AgreementResult
from api.app import create_app
from glossator import agreement
from study.report.formats import FORMATS, write_report
from study.report.sheets import TABLES
from workspace.errors import GlossatorError
from workspace.folder import Workspace

HOSTILE = r"=1+1 <script>alert(1)</script> 50% & $x_1$ \input{a} #~^"
OPTIONS = {"phase": "phase", "arm": "arm", "group": "group", "target_group": "g0", "none_label": "no", "resamples": 200}


@pytest.fixture(scope="module")
def rows(study_rows):
    return [row | {"group": f"g{int(row['annotator'][1:]) // 6}"} for row in study_rows(posts=30, annotators=12)]


@pytest.fixture
def file(tmp_path, rows):
    with (tmp_path / "answers.csv").open("w", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return tmp_path / "answers.csv"


@pytest.fixture(scope="module")
def client(zorp):
    return create_app(zorp).test_client()


@pytest.fixture(scope="module")
def hostile(rows):
    renamed = {"g1": HOSTILE, "defined": HOSTILE, "yes": "\x1b[31m" + HOSTILE.lower(), "a1": HOSTILE}
    own = [{key: renamed.get(value, value) for key, value in row.items()} for row in rows]
    own = [row | {HOSTILE: row["answer"], "shown": [HOSTILE] * (row["post"] < "p2")} for row in own]
    return agreement(own, answer=[HOSTILE, "answer"], terms="shown", **OPTIONS)


def written(result, format, *tables):
    out = io.BytesIO()
    write_report(out, result, format, tables)
    return out.getvalue().decode("utf-8-sig")


def test_one_result_from_the_command_python_and_http(run, client, rows, file):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in OPTIONS.items()]
    printed = json.loads(run("study", "agreement", "-", *flags, "--format", "json", input=file.read_text()).stdout)
    assert printed == agreement(rows, **OPTIONS) == agreement(file, **OPTIONS)
    assert printed == client.post("/v1/agreement", json={"answers": rows, "answer": "answer", **OPTIONS}).json
    assert msgspec.convert(printed, AgreementResult).questions[0].change


def test_a_mapping_finds_its_questionnaire_and_options_override_it(run, file, tmp_path):
    (tmp_path / "q.toml").write_text(
        'format = 1\ntitle = "T"\n[[questions]]\nid = "answer"\ntext = "?"\ntype = "scale"\noptions = ["no", "yes"]'
    )
    (tmp_path / "map.toml").write_text(
        'format = 1\nquestionnaire = "q.toml"\nphase = "phase"\nseed = 5\nresamples = 100'
    )
    done = run("study", "agreement", file, "--mapping", tmp_path / "map.toml", "--seed", "0", "--format", "json")
    result = json.loads(done.stdout)
    assert (result["questions"][0]["level"], result["design"]["seed"], result["design"]["resamples"]) == (
        "ordinal",
        0,
        100,
    )


def test_labels_are_written_and_inputs_never_overwritten(run, file, tmp_path):
    before = file.read_bytes()
    refused = run("study", "agreement", file, "--phase", "phase", "-o", file, check=False)
    assert (refused.returncode, file.read_bytes()) == (1, before)
    run("study", "agreement", file, "--phase", "phase", "--labels", tmp_path / "labels.csv")
    labels = list(csv.DictReader((tmp_path / "labels.csv").read_text("utf-8-sig").splitlines()))
    expected = agreement(file, phase="phase", labels=True, resamples=0)["labels"]
    assert [row["majority"] or None for row in labels] == [row["majority"] for row in expected]


def test_http_never_opens_a_path(client, rows, file, tmp_path):
    questionnaire = tmp_path / "q.toml"
    questionnaire.write_text('format = 1\ntitle = "T"\n[[questions]]\nid = "a"\ntext = "?"\ntype = "words"')
    named = [{key: str(file)} for key in ("answers", "annotators", "posts", "mapping")]
    for more in [*named, {"answers": [str(file)]}, {"questionnaire": str(questionnaire)}]:
        reply = client.post("/v1/agreement", json={"answers": rows, "phase": "phase"} | more)
        assert (reply.status_code, reply.mimetype) == (400, "application/problem+json")
        assert "openapi" in reply.json["detail"] or "as an object" in reply.json["detail"]
    assert "/v1/agreement" in client.get("/openapi.json").json["paths"]


@pytest.mark.parametrize("limit", ["agreement_cells = 1000", "agreement_seconds = 0.0001"])
def test_http_limits_the_work(tmp_path, rows, limit):
    workspace = Workspace(tmp_path)
    workspace.settings_file.write_text(f"[limits]\n{limit}")
    reply = create_app(workspace).test_client().post("/v1/agreement", json={"answers": rows, **OPTIONS})
    assert reply.status_code == 413
    assert f"limits.{limit.split()[0]}" in reply.json["detail"]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    "units",
    [[["a", "a"]] * 3, [["a"], ["b"]], [["", ""]], [["[]", "[]"]], [["a;b", "a"], ["[]", "b"]], [[1, 2], [2, 2]] * 5],
)
@pytest.mark.parametrize("design", [{}, {"phase": "phase"}, {"phase": "phase", "arm": "group", "group": "group"}])
def test_every_format_copes_with_thin_answers(format, units, design):
    rows = [
        {"post": post, "annotator": at, "answer": value, "phase": phase, "group": ("control", "x")[at]}
        for post, unit in enumerate(units)
        for at, value in enumerate(unit)
        for phase in ((1, 2) if design else (1,))
    ]
    report = written(agreement(rows, resamples=100, **design), format)
    assert "answer" in report
    assert not {"nan", "None", "NaN"} & set(report.replace('"', " ").replace(",", " ").split())


def test_csv_keeps_text_from_being_a_formula_and_numbers_as_numbers(hostile):
    for table in set(TABLES) - {"follows"}:
        cells = [cell for row in csv.reader(io.StringIO(written(hostile, "csv", table))) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "'-"))], table
    row = next(csv.DictReader(io.StringIO(written(hostile, "csv"))))
    assert row["Question"] == f"'{HOSTILE}"
    assert [float(row["Change low"]), float(row["Change high"])] == hostile["questions"][0]["change"]["interval"]


def test_text_and_latex_are_escaped(hostile):
    assert "\x1b" not in written(hostile, "text")
    latex = written(hostile, "latex")
    assert r"50\% \& \$x\_1\$ \textbackslash{}input\{a\} \#\textasciitilde{}\textasciicircum{}" in latex
    assert r"\input" not in latex


@pytest.mark.real
def test_the_page_stands_alone_and_keeps_text_as_text(browser, hostile, tmp_path):
    (tmp_path / "report.html").write_text(written(hostile, "html"), encoding="utf-8")
    page, requests = browser.new_page(viewport={"width": 400, "height": 800}), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    assert len(requests) == 1
    assert page.locator("script").count() == 0
    assert HOSTILE in page.inner_text(".verdict")
    assert page.locator(".forest circle").count() == 2
    assert page.locator(".flow svg").count() == page.locator("table.heat").count() == 2
    assert page.evaluate("document.documentElement.scrollWidth") == 400
    page.close()


def test_the_examples_in_the_docs_run(run, client, tmp_path, monkeypatch):
    root = Path(__file__).parents[2]
    shutil.copytree(root / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    text = (root / "docs/agreement.md").read_text("utf-8") + (root / "docs/questionnaires.md").read_text("utf-8")
    commands = re.findall(r"^glossator (study agreement examples/.*)", text, re.M)
    assert "definitions" in "".join(run(*command.split()).stdout for command in commands)
    assert (tmp_path / "report.html").exists()
    for code in re.findall(r"```python\n(.*?)```", text, re.S):
        exec(code)
    sent = json.loads(re.search(r"--json '(.*?)'", text, re.S)[1])
    assert client.post("/v1/agreement", json=sent).json["mean"]["phases"][0]["alpha"] == 1
    mapping, questionnaire = re.findall(r"```toml\n(.*?)```", text, re.S)
    Path("mapping.toml").write_text(mapping)
    Path("own.toml").write_text(questionnaire)
    row = {"post": 1, "annotator": "a", "Round": 1, "How bad is it?": "Severe", "insult": "Yes"}
    assert agreement([row], mapping="mapping.toml")["questions"][0]["phases"][0]["prevalence"]["strong"] == 1
    assert agreement([row], questionnaire="own.toml")["verdict"]["about"] == "insult"


def test_an_arrow_table_is_read_and_a_bare_dictionary_is_explained():
    columns = {"post": [1, 1, 2, 2], "annotator": ["a", "b", "a", "b"], "answer": [0, 0, 1, 1]}
    assert agreement(pyarrow.table(columns))["questions"][0]["phases"][0]["alpha"] == 1
    for wrong in (columns, None):
        with pytest.raises(GlossatorError, match="a dictionary for each row"):
            agreement(wrong)
