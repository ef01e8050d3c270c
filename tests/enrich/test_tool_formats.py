"""What every format for annotators must do, and each tool's own offsets and files."""

import csv
import io
import json
import re
import zipfile
from html import unescape
from xml.etree import ElementTree

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrich.enricher import Enricher
from enrich.formats import FORMATS, Options
from enrich.formats.bundle import save, write_archive
from ontology.questionnaire import load_questionnaire, parse_questionnaire, shipped
from workspace.errors import GlossatorError

TASKS = [name for name, format in FORMATS.items() if format.tasks]
TOOLS = [name for name, format in FORMATS.items() if format.is_tool]


@pytest.fixture(scope="module")
def enricher(zorp):
    return Enricher(zorp)


def written(format, posts, **options):
    out = io.BytesIO()
    FORMATS[format].write(posts, out, Options(**options))
    return out.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def readable(format, posts, **options):
    content = written(format, posts, **options)
    if not FORMATS[format].is_binary:
        return content.decode()
    return "".join(text for name, text in unzipped(content).items() if not name.startswith("docProps"))


def spans(format, post):
    content = written(format, [post])
    if format == "brat":
        lines = unzipped(content)["000001-1.ann"].splitlines()
        offsets = [re.findall(r"\d+", line.split("\t")[1]) for line in lines if line.startswith("T")]
        return [(int(each[0]), int(each[-1])) for each in offsets]
    assert len(content.decode().splitlines()) == 1 or not FORMATS[format].tasks_file.endswith("l")
    task = json.loads(content)
    if format == "doccano":
        return [(start, end) for start, end, _ in task["label"]]
    if format == "potato":
        text = task["text_html"]
        edges = [len(unescape(re.sub("</?u>", "", text[: tag.start()]))) for tag in re.finditer("</?u>", text)]
        return list(zip(edges[::2], edges[1::2], strict=True))
    if format == "label-studio":
        found = [result["value"] for each in task[0].get("predictions", ()) for result in each["result"]]
    else:
        found = task["spans"] if format == "prodigy" else [item["target"]["selector"][0] for item in task["items"]]
    return [(span["start"], span["end"]) for span in found]


@pytest.mark.parametrize("format", [*TOOLS, "web-annotation"])
@pytest.mark.parametrize(
    ("text", "points", "units"),
    [("😀😀 the zorp", 7, 9), ("👩🏽‍🚒 the zorp", 9, 12), ("one\r\ntwo\r\nthe zorp", 14, 14), ("\ud83d\0 zorp", 3, 3)],
    ids=ascii,
)
def test_offsets_are_in_the_tools_unit(enricher, format, text, points, units):
    start = units if format == "doccano" else points
    assert spans(format, enricher.enrich(text)) == [(start, start + 4)]


@given(st.lists(st.sampled_from(["zorp", "glim\r\nfolk", " ", "\t", "😀", "\r", "\u2028", "<u>", "&lt;", "data:"])))
def test_every_tool_gets_the_same_words(enricher, parts):
    post = enricher.enrich("".join(parts))
    for format in ("label-studio", "potato", "prodigy", "brat", "web-annotation"):
        assert spans(format, post) == [(mention.start, mention.end) for mention in post.mentions]
    units = post.text.encode("utf-16-le")
    words = [units[2 * start : 2 * end].decode("utf-16-le") for start, end in spans("doccano", post)]
    assert words == [mention.text for mention in post.mentions]


@pytest.mark.parametrize("format", TASKS)
def test_annotators_see_credited_definitions_and_only_the_columns_asked_for(format):
    row = {"text": "an incel ate a lamb kebab for lunch", "thread": "On forums", "verdict": "OLD-LABEL"}
    posts, everything = (list(Enricher(all=all).enrich_many([row])) for all in (False, True))
    assert "hide" in {mention.show for mention in everything[0].mentions}
    shown = readable(format, posts, columns=("thread",))
    assert shown == readable(format, everything, columns=("thread",))
    assert posts[0].mentions[0].senses[0].definition in shown and "model-written" in shown and "On forums" in shown
    assert "OLD-LABEL" not in shown and "score" not in shown


@pytest.mark.parametrize("format", FORMATS)
def test_plain_tasks_are_those_of_a_graph_that_knows_nothing(enricher, format):
    post, unknown = enricher.enrich("the zorp"), enricher.enrich("the zorp")
    unknown.mentions = []
    shown = readable(format, [post], plain=True)
    assert shown == readable(format, [unknown])
    assert "the zorp" in shown and "invented" not in shown and post.mentions


@pytest.mark.parametrize("format", TASKS)
def test_a_refused_post_never_becomes_a_task(enricher, format):
    with pytest.raises(GlossatorError, match=r"Post '1' cannot become a task.*post_characters"):
        written(format, [enricher.enrich("z" * 100_001)])


def test_the_command_leaves_out_a_refused_post_and_says_so(run, zorp, tmp_path):
    (posts := tmp_path / "posts.jsonl").write_text('{"text": "zorp"}\n{"id": 9}\n{"text": "glim"}\n')
    done = run("enrich", posts, "--format", "label-studio", workspace=zorp, check=False)
    assert [task["data"]["post"] for task in json.loads(done.stdout)] == ["1", "3"]
    assert done.returncode == 1 and "1 of the posts, left out" in done.stderr and "post 9" in done.stderr


def test_text_stays_text_in_sheets(enricher):
    posts = [enricher.enrich("=1+1 <script>zorp</script>", id="007")]
    options = {"questionnaire": load_questionnaire("hate-offensive-neither")}
    (row,) = csv.DictReader(io.StringIO(written("csv", posts, **options).decode("utf-8-sig")))
    assert (row["id"], row["text"], row["class"]) == ("007", "'=1+1 <script>zorp</script>", "")
    assert row["text_html"] == "'=1+1 &lt;script&gt;<u>zorp</u>&lt;/script&gt;"
    assert row["glossary"] == "zorp: (slur) An invented insult for a visitor from space. [lexicon]"
    sheet = openpyxl.load_workbook(io.BytesIO(written("xlsx", posts, **options))).active
    assert [cell.value for cell in sheet[1]] == list(row)
    assert (sheet["A2"].value, sheet["B2"].value, sheet["B2"].data_type) == ("007", posts[0].text, "s")


def test_a_column_cannot_take_the_place_of_a_tools_own_field(enricher):
    posts = list(enricher.enrich_many([{"text": "zorp", "label": "old", "post": "other", "glossary": "mine"}]))
    task = json.loads(written("doccano", posts, columns=("label", "post")))
    assert (task["label"], task["post"], task["context"]) == ([[0, 4, "Glossed"]], "1", "label: old\npost: other")
    assert json.loads(written("label-studio", posts, columns=("post",)))[0]["data"]["post"] == "1"
    with pytest.raises(GlossatorError, match="two columns called 'glossary'"):
        written("csv", posts, columns=("glossary",))


@pytest.mark.parametrize("name", shipped())
@pytest.mark.parametrize("format", TOOLS)
def test_every_choice_of_a_questionnaire_is_in_the_tools_files(enricher, format, name):
    asked, out = load_questionnaire(name), io.BytesIO()
    write_archive(FORMATS[format], [enricher.enrich("zorp")], out, Options(questionnaire=asked))
    files = unzipped(out.getvalue())
    for file, text in files.items():
        if file.endswith((".xml", ".json", ".yaml")):
            (ElementTree.fromstring if file.endswith(".xml") else json.loads)(text)
    everything = "".join(files.values())
    for question in (question for question in asked.questions if question.type != "words"):
        assert all(question.id in everything and id in everything for id in question.option_ids)


@pytest.mark.parametrize(("id", "option"), [("a b", "x"), ("glossator-text", "x"), ("a", "x, y"), ("a", "Glossed")])
def test_an_id_that_a_tool_would_misread_is_refused(id, option):
    question = {"id": id, "text": "Well?", "type": "single", "options": [option, "z"]}
    asked = parse_questionnaire({"format": 1, "title": "T", "questions": [question]})
    with pytest.raises(GlossatorError, match="cannot take the id"):
        FORMATS["label-studio"].writer.configuration(Options(questionnaire=asked), "tasks.json")


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("format", "output", "files"),
    [
        ("label-studio", "a.json", ["a.config.xml", "a.json"]),
        ("label-studio", "a", ["a/config.xml", "a/tasks.json"]),
        ("potato", "a.zip", ["a.zip"]),
        (
            "brat",
            "a.1",
            ["a.1/000001-_2e_2e_2fx.ann", "a.1/000001-_2e_2e_2fx.txt", "a.1/annotation.conf", "a.1/visual.conf"],
        ),
    ],
)
def test_a_tools_files_appear_together_or_not_at_all(enricher, tmp_path, format, output, files):
    post = enricher.enrich("zorp", id="../x")
    with pytest.raises(GlossatorError, match="Two posts have the id"):
        save(FORMATS[format], [post, post], tmp_path / output, Options())
    assert list(tmp_path.iterdir()) == []
    save(FORMATS[format], [post], tmp_path / output, Options())
    assert files_in(tmp_path) == files


def test_answers_and_edited_configurations_are_never_overwritten(enricher, tmp_path):
    posts = [enricher.enrich("zorp")]
    for _ in range(2):
        save(FORMATS["potato"], posts, tmp_path / "a.jsonl", Options())
    (tmp_path / "a.config.yaml").write_text("edited")
    with pytest.raises(GlossatorError, match="holds another configuration"):
        save(FORMATS["potato"], posts, tmp_path / "a.jsonl", Options())
    with pytest.raises(GlossatorError, match="new or empty folder"):
        save(FORMATS["brat"], posts, tmp_path, Options())
    assert (files_in(tmp_path), (tmp_path / "a.config.yaml").read_text()) == (["a.config.yaml", "a.jsonl"], "edited")


def test_brat_reaches_a_pipe_as_an_archive(run, zorp):
    files = unzipped(run("enrich", "--text", "glim\r\nfolk", "--format", "brat", workspace=zorp, encoding=None).stdout)
    assert files["000001-1.txt"] == "glim\r\nfolk"
    assert files["000001-1.ann"].startswith("T1\tGlossed 0 4;6 10\tglim folk\n#1\tAnnotatorNotes T1\tglim folk: (derog")


@pytest.mark.parametrize("format", sorted(set(TASKS) - {"xlsx"}))
def test_tasks_are_written_as_posts_arrive(enricher, format):
    out, sizes = io.BytesIO(), []

    def posts():
        for id in "123":
            yield enricher.enrich("zorp", id)
            sizes.append(out.tell())

    FORMATS[format].write(posts(), out, Options())
    assert 0 < sizes[0] < sizes[1] < sizes[2]
