import csv
import json

import pytest

from curation.curator import Curator
from curation.translate import for_review, from_machine, from_wiktionary, originals, propose
from curation.translate_senses import read_tables
from enrich.enricher import Enricher
from kg.snapshot import open_snapshot
from workspace.errors import GlossatorError
from workspace.folder import Workspace


def sense(gloss, *tags, **more):
    return {"glosses": [gloss], "tags": list(tags), **more}


def dutch(heading, word):
    return {"lang_code": "nl", "sense": heading, "word": word}


RECORDS = [
    {
        "word": "zorp",
        "senses": [
            sense("A small furry animal that came as a visitor from the woods."),
            sense("A visitor from space.", "slur", translations=[{"code": "nl", "word": "ruimtezorp"}]),
            sense("A clumsy cook.", "derogatory"),
        ],
        "translations": [
            dutch("furry animal", "zorpdier"),
            dutch("visitor from space", "zorperd"),
            dutch("clumsy cook", "knoeizorp"),
            dutch("space in a deck of playing cards", "kaartzorp"),
            {"lang_code": "nl", "sense": "visitor from space", "note": "no word"},
            {"lang_code": "de", "sense": "visitor from space", "word": "Zorpling"},
        ],
    },
    {"word": "glim", "senses": [sense("A lamp that might fool a moth.")], "translations": [dutch("lamp", "lampje")]},
]


@pytest.fixture
def extract(tmp_path):
    path = tmp_path / "extract.jsonl"
    path.write_text("".join(json.dumps(record | {"pos": "noun", "lang_code": "en"}) + "\n" for record in RECORDS))
    return path


@pytest.fixture
def tables(extract):
    return read_tables(extract, {"zorp", "glim"}, "en", "nl")


def edit(sheet, decision):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows([rows[0] | {"decision": decision}, *rows[1:]])
    return rows


def test_only_the_matching_sense_is_translated(zorp, tables):
    proposals = list(from_wiktionary(originals(open_snapshot(zorp), "en"), tables, "nl"))
    assert [proposal.term for proposal in proposals] == ["zorperd", "ruimtezorp"]
    assert (proposals[0].meaning.labels, proposals[0].meaning.targets) == (("slur",), ("migrants",))


def test_a_bare_word_list_takes_the_loaded_senses(zorp, tables, tmp_path):
    (tmp_path / "words.txt").write_text("zorp\nglim\n")
    proposals = from_wiktionary(originals(open_snapshot(zorp), "en", lexicon=tmp_path / "words.txt"), tables, "nl")
    labels = {proposal.term: proposal.meaning.labels for proposal in proposals}
    assert labels == {"zorperd": ("slur",), "knoeizorp": ("derogatory",), "ruimtezorp": ("slur",)}


def test_machine_translations_are_checked_against_the_senses(zorp, tables):
    pairs = [("zorp", "zorpdier"), ("Zorp", "zorperd"), ("glim", "doos")]
    proposals = for_review(from_machine(pairs, originals(open_snapshot(zorp), "en"), tables, "en", "nl"), "nl")
    assert [proposal.suggestion for proposal in proposals] == ["dismiss", "add", "add"]
    assert "Wiktionary confirms" in proposals[1].why and "a common word" in proposals[2].why


@pytest.mark.parametrize("route", ["--wiktionary", "--machine"])
def test_translations_wait_for_a_curator_and_stay_marked(run, make_workspace, extract, tmp_path, route):
    workspace, sheet = make_workspace(), tmp_path / "sheet.csv"
    (tmp_path / "mine.csv").write_text("Term;Translation\nzorp;zorperd\nzorp;ruimtezorp\n")
    file = extract if route == "--wiktionary" else tmp_path / "mine.csv"
    run("curate", "translate", "--to", "nl", route, file, "-o", sheet, workspace=workspace)
    assert not open_snapshot(workspace).decisions
    edit(sheet, "yes")
    run("curate", "import", sheet, "--author", "test", workspace=workspace)
    (mention,) = Enricher(workspace, lang="nl").enrich("die zorperd en een ruimtezorp").mentions
    assert (mention.senses[0].source, mention.senses[0].labels) == ("translated", ("slur",))
    assert "ranslated from English “zorp”: An invented insult" in mention.senses[0].definition


def test_what_is_missing_is_named(run, zorp, extract):
    assert "--wiktionary FILE" in run("curate", "translate", "--to", "nl", workspace=zorp, check=False).stderr
    with pytest.raises(GlossatorError, match="no translations from en into ko"):
        propose(Curator(zorp, "test"), "en", "ko", wiktionary=extract)


def test_marked_words_become_a_lexicon_by_target_group(run, make_workspace, tmp_path):
    workspace, sheet = make_workspace(), tmp_path / "sheet.csv"
    (tmp_path / "answers.csv").write_text(
        "post,annotator,text,words,aimed at\n"
        '1,a,the Blarg and her zorps,"blarg, her, zorps",Women\n'
        '1,b,the Blarg and her zorps,"Blarg, her, z0rp",women\n'
        "1,c,the Blarg and her zorps,blarg,women;Muslims\n"
        "2,a,a snib,snib,muslims\n"
    )
    options = "--words", "words", "--target", "aimed at", "--text", "text", "--sheet", sheet, "--format", "json"
    result = json.loads(run("corpus", "lexicon", tmp_path / "answers.csv", *options, workspace=workspace).stdout)
    (women,) = result["targets"]
    assert [(own["term"], own["annotators"], own["state"]) for own in women["terms"]] == [
        ("blarg", 3, "new"),
        ("zorp", 2, "in the graph"),
    ]
    (row,) = edit(sheet, "yes")
    assert "Blarg" in row["context 1"]
    run("curate", "import", sheet, "--author", "test", workspace=workspace)
    assert Enricher(workspace).enrich("a blarg").mentions[0].senses[0].targets == ("women",)


@pytest.mark.real
def test_real_slurs_do_not_become_their_plain_senses(data, tmp_path):
    terms = ["bitch", "cow", "dyke", "heifer", "pig", "spade"]
    tables = read_tables(data / "wiktionary/wiktionary.reshaped.jsonl.gz", terms, "en", "nl")
    words = {
        own.term for own in from_wiktionary(originals(open_snapshot(Workspace(tmp_path)), "en", terms), tables, "nl")
    }
    assert {"domme koe", "pot", "smeris", "kreng"} <= words
    assert not words & {"koe", "rund", "wolvin", "vaars", "schoppen", "dijk"}
