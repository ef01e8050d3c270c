"""Sheets out and back, lists of terms and allow-lists."""

import csv
import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pytest

from curation.sheets import Proposal, write_sheet
from enrich.enricher import Enricher
from kg.decisions.log import log_file, read_log
from kg.snapshot import open_snapshot
from ontology.decisions import Meaning
from workspace.errors import GlossatorError
from workspace.folder import Workspace

ROOT = Path(__file__).parents[2]
OBO = "http://purl.obolibrary.org/obo/"


def edit(path, edits):
    """Change cells as a spreadsheet would: `edits` gives, for a row's term, new values by column."""
    if path.suffix == ".xlsx":
        book = openpyxl.load_workbook(path)
        header, *rows = book.active.rows
        for row in rows:
            for column, value in edits.get(row[0].value, {}).items():
                row[[cell.value for cell in header].index(column)].value = value
        book.save(path)
        return
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = [row | edits.get(row["term"], {}) for row in csv.DictReader(file)]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(reversed(rows))


@pytest.mark.parametrize("name", ["queue.csv", "queue.xlsx"])
def test_an_edited_queue_is_read_back_once(workspace, curate, posts, shown, tmp_path, name):
    sheet, text = tmp_path / name, "=1+1 glym, glim, blorf, lampism, z0rp"
    curate("suggest", posts([text]), "-o", sheet)
    assert "Nothing new" in curate("import", sheet).err
    edits = {
        "glym": {"decision": " Prune ", "reason": "too mild", "term": "2026-01-13"},
        "glim": {"decision": "yes"},
        "blorf": {"definition": "-Someone who hums.", "labels": "slur, slang", "forms": "blurf"},
        "zorp": {"decision": "always"},
    }
    edit(sheet, edits)
    curate("import", sheet)
    decisions = read_log(workspace).decisions
    assert {(each.action, each.term) for each in decisions} == {
        *(("prune", "glym"), ("approve", "glim"), ("keep", "zorp")),
        *(("define", "blorf"), ("label", "blorf"), ("add", "blorf")),
    }
    assert [each.term for each in decisions if each.suggested_by] == ["glim"]
    assert [each.reason for each in decisions if each.term == "glym"] == ["too mild"]
    sense = Enricher().enrich("a blurf").mentions[0].senses[0]
    assert (sense.definition, sense.labels) == ("-Someone who hums.", ("slur", "slang"))
    assert "Nothing new" in curate("import", sheet).err
    with pytest.raises(GlossatorError, match="may hold a curator's work"):
        curate("suggest", posts([text]), "-o", sheet)


def test_gaps_are_defined_or_dismissed_in_a_sheet(workspace, curate, posts, shown, tmp_path):
    corpus, sheet = posts(["a quibnak, a vlemp and a drozzle"]), tmp_path / "gaps.csv"
    curate("gaps", corpus, "-o", sheet)
    edit(sheet, {"quibnak": {"definition": "A bore."}, "vlemp": {"decision": "dismiss"}})
    curate("import", sheet)
    assert shown("quibnaks, vlemps, drozzles") == {"quibnaks": "A bore."}
    assert curate("gaps", corpus).out.splitlines()[::2] == ["drozzle (1 post)"]


def test_a_proposal_enters_only_when_accepted(workspace, curate, tmp_path):
    new = Meaning("=Een hoed.", ("slur",), source="wiktionary", url="https://example.org/z", license="CC-BY-SA-4.0")
    sheet = tmp_path / "proposals.csv"
    write_sheet(sheet, [Proposal(term, "nl", meaning=new, suggested_by="a translator") for term in ("-zorp", "glim")])
    edit(sheet, {"'-zorp": {"decision": "yes"}})
    curate("import", sheet)
    (decision,) = read_log(workspace).decisions
    assert (decision.term, decision.lang, decision.meaning) == ("-zorp", "nl", new)
    assert decision.suggested_by == "a translator"


def test_every_bad_row_is_named_and_nothing_is_recorded(workspace, curate, tmp_path):
    (tmp_path / "sheet.csv").write_text("term,decision\nglym,prune\nglim,delete\nnonesuch,keep\nzorp,prune,x\n")
    with pytest.raises(GlossatorError, match=r"Row 3: 'delete' is not a decision.* Row 4: .* Row 5: it has 3 cells"):
        curate("import", tmp_path / "sheet.csv")
    assert not log_file(workspace).exists()


def test_a_sheet_without_its_decisions_is_not_taken_for_additions(workspace, curate, tmp_path):
    (tmp_path / "sheet.csv").write_text("term,verdict,definition,check\nglym,prune,A fool.,x1\n")
    with pytest.raises(GlossatorError, match="lost its `decision` column"):
        curate("import", tmp_path / "sheet.csv")


def test_a_list_of_terms_is_added_and_its_blanks_reported(workspace, curate, shown, tmp_path):
    rows = "Concept,Definition\nquibnak,An offensive word for a bore.\nglyms,\nvlemp,\nmoonism,\nblorf,A hat.\n"
    (tmp_path / "terms.csv").write_text(rows)
    said = curate("import", tmp_path / "terms.csv").out
    assert "Row 3, glyms: it has no definition, so it is left as the graph has it. By label it matches glym" in said
    assert "Row 4, vlemp: it has no definition, so it is only underlined. Nothing matches" in said
    assert "Row 6, blorf: it is added as a plain sense" in said
    mentions = Enricher().enrich("quibnak glyms vlemp moonism").mentions
    assert [(each.show, each.senses[0].labels) for each in mentions] == [
        *(("define", ("offensive",)), ("define", ("derogatory",)), ("mark", ()), ("mark", ()))
    ]
    assert "Nothing new" in curate("import", tmp_path / "terms.csv").err


def test_an_allow_list_restricts_its_own_source_alone(workspace, curate, shown, tmp_path):
    rows = [f"{OBO}GSSO_900003,moonism,Fear of moons.", f"{OBO}GSSO_900004,control,", f"{OBO}GSSO_1,lampism,"]
    (tmp_path / "allow.csv").write_text("\n".join(["IRI,Label,Def", *rows]))
    said = curate("import", tmp_path / "allow.csv").out
    assert f"Row 4, lampism: its IRI {OBO}GSSO_1 names no term of gsso. By label it matches lampism" in said
    text = "lampism moonism control glym"
    assert list(shown(text, all=True)) == ["moonism", "control", "glym"]
    assert list(shown(text)) == ["moonism", "glym"]
    curate("import", tmp_path / "allow.csv", "--show")
    assert list(shown(text)) == ["moonism", "control", "glym"]


def commands_of(page):
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs" / page).read_text().replace("\\\n", ""), re.DOTALL)
    return [line for block in blocks for line in block.splitlines() if line.startswith("glossator curate")]


def test_the_manuals_examples_run(curate, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    commands = [shlex.split(line, comments=True)[2:] for line in commands_of("curation.md")]
    # The others need a terminal, the network, a built source or an id.
    offline = [args for args in commands if not {"review", "lookup", "--branch", "OLD"} & set(args)]
    for args in offline:
        curate(*args)
    assert len(offline) > 15 and not open_snapshot(Workspace(tmp_path / "workspace")).curated.notices


@pytest.mark.real
def test_the_papers_workflow(full, data, curate, tmp_path, monkeypatch):
    shutil.copytree(full.root, tmp_path / "workspace")
    workspace = Workspace(tmp_path / "workspace")
    monkeypatch.chdir(tmp_path)
    said = ""
    for line in commands_of("curation-walkthrough.md"):
        line = line.replace("$DATA", str(data)).replace("$BASE", open_snapshot(workspace).base.id)
        args = shlex.split(line, comments=True)[2:]
        if args[0] != "review":
            assert args[0] != "lookup" or "--only wiktionary" in line
            said += curate(*args).out
    with (data / "haterep/pruned_concepts.csv").open(encoding="utf-8-sig") as file:
        allowed = {row["IRI"] for row in csv.DictReader(file)}
    snapshot = open_snapshot(workspace)
    senses = [sense for entry in snapshot.entries.values() for sense in entry.senses]
    in_graph = allowed & {concept.iri for concept in snapshot.base.contents.concepts}
    labels = {concept.iri: concept.label for concept in snapshot.base.contents.concepts}
    left = {labels[sense.concept] for sense in senses if sense.source == "gsso"}
    assert left == {labels[iri] for iri in in_graph} | {"gal"}  # the additions bring that one back
    assert said.count("names no term of gsso") == len(allowed - in_graph) == 28
    assert sum(sense.source == "starter" for sense in senses) == snapshot.base.contents.credits[-1].senses
    assert Enricher(workspace).enrich("my brusband").mentions[0].senses[0].source == "curator"
    assert not snapshot.curated.notices


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_gives_back_text_that_looks_like_a_formula_or_its_guard(workspace, curate, tmp_path, name):
    texts = [f"{start}vlemp{number}" for number, start in enumerate(["-", "=", "'", "'=", "''-", "@", "' +"])]
    write_sheet(tmp_path / name, [Proposal(text, "en", meaning=Meaning(text)) for text in texts])
    assert "Nothing new" in curate("import", tmp_path / name).err
    edit(tmp_path / name, {"'" * more + text: {"decision": "yes"} for text in texts for more in (0, 1, 2)})
    curate("import", tmp_path / name)
    recorded = {each.term: each.meaning.definition for each in read_log(workspace).decisions}
    assert recorded == {text: text for text in texts}


def test_a_table_read_again_does_not_take_back_later_decisions(workspace, curate, shown, tmp_path):
    table = tmp_path / "ours.csv"
    table.write_text("term,definition\nvlemp,A bore.\ndrozzle,A fool.\n")
    curate("import", table)
    curate("prune", "vlemp")
    curate("define", "drozzle", "A dolt.")
    table.write_text(table.read_text() + "quibnak,A cheat.\n")
    assert "vlemp: its row was imported before" in curate("import", table).out
    assert shown("vlemp drozzle quibnak") == {"drozzle": "A dolt.", "quibnak": "A cheat."}


def test_a_table_may_change_its_own_mind_back(workspace, curate, shown, tmp_path):
    for decision in ("prune", "keep", "prune"):
        (tmp_path / "ours.csv").write_text(f"term,decision\nblorf,{decision}\n")
        curate("import", tmp_path / "ours.csv")
    assert shown("blorf") == {}


def test_a_row_given_another_term_does_not_decide_on_the_old_one(workspace, curate, posts, tmp_path):
    curate("suggest", posts(["a blorf"]), "-o", tmp_path / "queue.csv")
    edit(tmp_path / "queue.csv", {"blorf": {"term": "zorp", "decision": "prune"}})
    with pytest.raises(GlossatorError, match="belongs to 'blorf'"):
        curate("import", tmp_path / "queue.csv")
