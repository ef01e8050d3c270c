"""Each kind of decision, from the command to what a reader is shown."""

import json

import pytest

from enrich.enricher import Enricher
from kg.decisions.log import log_file
from kg.snapshot import open_snapshot
from workspace.errors import GlossatorError

INSULT = "An invented insult for a visitor from space."
LOAF = "A round loaf of bread."


def test_the_commands_work_on_the_starter_with_no_workspace(run):
    def terms():
        post = json.loads(run("enrich", "--text", "an incel and a zorp").stdout)
        return [mention["term"] for mention in post["mentions"]]

    run("curate", "prune", "incel", "--reason", "our raters know it")
    run("curate", "add", "zorp", "--definition", INSULT, "--label", "slur")
    assert terms() == ["zorp"]
    assert "our raters know it" in run("curate", "log").stdout
    refused = run("curate", "prune", "zorps", check=False)
    assert refused.returncode == 1 and "The nearest: zorp" in refused.stderr


def test_untouched_entries_are_the_bases_own(workspace, curate):
    before = open_snapshot(workspace)
    assert before.id == before.base.id
    curate("prune", "snarg")
    after = open_snapshot(workspace)
    assert after.id != before.id and len(after.entries) == len(before.entries) - 1
    assert all(entry is after.base.entries[id] for id, entry in after.entries.items())


def test_a_pruned_term_goes_in_every_guise(workspace, curate, shown):
    text = "zorps z0rp zawrp #StopZorpNow"
    assert len(shown(text)) == 4
    curate("prune", "zorp")
    assert shown(text, all=True) == {}
    curate("undo")
    assert len(shown(text)) == 4


def test_a_pruned_word_does_not_return_as_another_terms_form(workspace, curate, shown):
    curate("prune", "glim")
    assert list(shown("glim, glims, blorf")) == ["blorf"]


def test_a_pruned_sense_takes_its_twin_along(workspace, curate, shown):
    assert "shown in place of: An insult for" in curate("show", "zorp").out
    curate("prune", "zorp", "--sense", 1)
    assert [sense.definition for sense in open_snapshot(workspace).entries["urn:glossator:entry:en:zorp"].senses] == [
        LOAF
    ]
    assert shown("you filthy z0rp") == {}


def test_pruning_the_last_plain_sense_leaves_the_loaded_one_shown(workspace, curate, shown):
    assert shown("put it on the table") == {}
    assert "every use" in curate("prune", "table", "--sense", 1).err
    assert shown("put it on the table") == {"table": "A stubborn person."}


@pytest.mark.parametrize(("form", "gone"), [("glymm", {"glymm", "glymms"}), ("Glyms", {"glyms"}), ("glym", {"glym"})])
def test_a_pruned_form_goes_whether_listed_or_regular(workspace, curate, shown, form, gone):
    words = {"glym", "glyms", "glymm", "glymms"}
    curate("prune", "glym", "--form", form)
    assert set(shown(" and ".join(words))) == words - gone
    curate("keep", "glym", "--form", form)
    assert set(shown(" and ".join(words))) == words


def test_keep_shows_what_would_be_hidden(workspace, curate, shown):
    assert "general concept" in curate("show", "control").out
    curate("keep", "control")
    assert shown("out of control") == {"control": "Power over a thing."}


def test_always_beats_any_context_and_the_last_choice_wins(workspace, curate, shown):
    curate("keep", "zorp", "--sense", 1, "--always")
    assert shown("she baked a round zorp, a loaf of bread") == {"zorp": INSULT}
    curate("keep", "zorp", "--sense", 2, "--always")
    assert shown("you filthy z0rp") == {"z0rp": LOAF}


def test_a_branch_goes_whole_but_a_decision_on_a_term_beats_it(workspace, curate, shown):
    text = "lampism, wick hatred, control"
    curate("keep", "wick hatred")
    curate("prune", "--branch", "Prejudice")
    assert set(shown(text, all=True)) == {"wick hatred", "control"}
    assert "prune the branch prejudice" in curate("show", "lampism").out
    curate("keep", "--branch", "GSSO:900001")
    assert set(shown(text)) == {"lampism", "wick hatred"}


def test_define_and_label_change_what_is_shown(workspace, curate):
    curate("define", "blorf", "Someone who borrows ladders.")
    curate("label", "blorf", "often offensive", "slang", "--target", "Migrants and refugees")
    (sense,) = Enricher().enrich("what a blorf").mentions[0].senses
    assert (sense.definition, sense.source, sense.license) == ("Someone who borrows ladders.", "curator", "NOASSERTION")
    assert (sense.labels, sense.qualifier, sense.targets) == (("offensive", "slang"), "often", ("migrants",))


def test_a_lightly_edited_definition_keeps_its_link_and_licence(workspace, curate):
    curate("define", "diego", "An invented insult for a young sailor.")
    sense = Enricher().enrich("diego").mentions[0].senses[0]
    assert (sense.url, sense.license) == ("https://en.wiktionary.org/wiki/diego", "CC-BY-SA-4.0")


def test_an_added_term_links_like_any_other(workspace, curate, shown):
    curate("add", "plonk folk", "--definition", "Those who hum.", "--label", "coded", "--form", "PF")
    curate("add", "blorf", "--form", "neighb")
    assert list(shown("plonk-folks, pl0nk folk, pf, neighb")) == ["plonk-folks", "pl0nk folk", "pf", "neighb"]


def test_an_added_definition_comes_before_a_sources_of_its_kind(workspace, curate, shown):
    curate("add", "blorf", "--definition", "One who hums.", "--label", "slur")
    assert shown("my neighbour is a blorf") == {"blorf": "One who hums."}


def test_pruning_then_adding_replaces_a_term(workspace, curate, shown):
    curate("prune", "zorp")
    curate("add", "zorp", "--definition", "A hat.")
    assert [sense.definition for sense in Enricher(all=True).enrich("zorp").mentions[0].senses] == ["A hat."]


def test_a_merged_duplicate_becomes_a_form(workspace, curate):
    curate("merge", "glym", "glim")
    mentions = Enricher(all=True).enrich("glyms, glymm").mentions
    assert [(mention.term, len(mention.senses)) for mention in mentions] == [("glim", 1), ("glim", 1)]
    curate("prune", "glym")
    assert [mention.text for mention in Enricher().enrich("glym or glim").mentions] == ["glim"]


def test_merged_senses_are_shown_as_one(workspace, curate):
    curate("merge", "snarg", "--sense", 1, "--sense", 2)
    assert len(Enricher(all=True).enrich("snarg").mentions[0].senses) == 1


def test_an_override_follows_the_posts_text_and_never_stores_it(workspace, curate, posts):
    text = "😀 my aunt said glym\r\nand glym again"
    curate("override", "glym", "--posts", posts(["other", text]), "--id", "p2", "--nth", 2, "--hide")
    assert "aunt" not in log_file(workspace).read_text()
    resaved = " " + text.replace("\r\n", "\n")
    assert [mention.start for mention in Enricher().enrich(resaved, id="new").mentions] == [16]
    assert [mention.show for mention in Enricher(all=True).enrich(text).mentions] == ["define", "hide"]
    assert len(Enricher().enrich(text + "!").mentions) == 2


def test_an_override_can_show_a_hidden_sense_or_an_unlinked_word(workspace, curate, shown):
    text = "the table and that lot"
    curate("override", "table", "--text", text, "--sense", 2)
    curate("override", "that lot", "--text", text, "--term", "zorp", "--sense", 1)
    assert shown(text) == {"table": "A stubborn person.", "that lot": INSULT}
    curate("prune", "zorp")
    assert list(shown(text)) == ["table"]
    with pytest.raises(GlossatorError, match="1 problem"):
        curate("check")


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["prune", "zawrp"], "It is a form of 'zorp'"),
        (["prune", "zorp", "--sense", "9"], "Choose a sense"),
        (["define", "zorp", "A hat."], "Choose a sense"),
        (["define", "glim", " "], "empty"),
        (["label", "glim", "rude"], "not a label"),
        (["add", " "], "empty"),
        (["add", "z" * 201], "at most 200"),
        (["add", "glim"], "already"),
        (["add", "hat", "--definition", "half \udc80"], "broken character"),
        (["add", "hat", "--lang", "English"], "not a language code"),
        (["merge", "glim", "GLIM"], "already"),
        (["prune", "--branch", "prejudise"], "The nearest: prejudice"),
        (["override", "glim", "--text", "glim glim", "--hide"], "--nth"),
        (["override", "glim", "--text", "nothing", "--hide"], "does not hold"),
        (["undo"], "no decision to undo"),
        (["undo", "abcdef"], "No single decision"),
        (["restore", "../x"], "There is no snapshot"),
    ],
)
def test_a_bad_request_is_explained_and_records_nothing(workspace, curate, args, message):
    with pytest.raises(GlossatorError, match=message):
        curate(*args)
    assert not log_file(workspace).exists()


def test_a_pruned_sense_stays_hidden_when_its_source_rewords_it(workspace, curate, shown, update_words, capsys, run):
    curate("prune", "snarg", "--sense", 1)
    update_words(snarg=[("A knot in a kite's string.",), ("One given to chatter at films.", "derogatory")])
    assert shown("you filthy sn4rg") == {}
    assert "curate check" in run("kg", "info").stdout
    with pytest.raises(GlossatorError, match="1 problem"):
        curate("check")
    assert "now covers “One given to chatter at films.”" in capsys.readouterr().out
    curate("keep", "snarg", "--sense", 2)
    assert "no problem" in curate("check").err
    assert shown("you filthy sn4rg") == {"sn4rg": "One given to chatter at films."}


def test_a_label_never_moves_to_an_unrelated_sense(workspace, curate, update_words):
    curate("label", "snarg", "slur", "--sense", 2)
    update_words(snarg=[("A person who talks in the cinema.", "derogatory"), ("Soup.",)])
    snapshot = open_snapshot(workspace)
    assert [sense.labels for sense in snapshot.entries["urn:glossator:entry:en:snarg"].senses] == [("derogatory",), ()]
    assert "no source has the sense" in snapshot.curated.notices[0].problem


def test_a_decision_waits_for_a_term_that_has_vanished(workspace, curate, shown, update_words):
    curate("prune", "diego")
    update_words(diego=[])
    assert "no source has the term" in open_snapshot(workspace).curated.notices[0].problem
    assert "prune diego" in curate("show", "diego").out
    update_words()
    assert shown("d1ego", all=True) == {} and not open_snapshot(workspace).curated.notices


def test_sparql_has_the_curated_graph_and_its_decisions(workspace, curate, run):
    curate("prune", "snarg", "--reason", "too mild")
    query = """SELECT ?action ?who ?why WHERE {
        GRAPH <urn:glossator:graph:provenance> {
            ?decision a prov:Activity; dcterms:type ?action; prov:used ?entry; rdfs:comment ?why;
                prov:wasAssociatedWith/rdfs:label ?who }
        FILTER NOT EXISTS { ?entry a ontolex:LexicalEntry } }"""
    assert run("sparql", query, "--format", "csv").stdout.split("\n")[1].strip() == "prune,curator-1,too mild"
