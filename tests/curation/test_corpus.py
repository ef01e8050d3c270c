"""Suggestions, gaps and look-ups."""

import pytest

from curation.gaps import find_gaps
from enrich.enricher import Enricher
from enrich.inputs import InputPost
from kg.decisions.log import log_file, read_log
from kg.snapshot import open_snapshot
from workspace.errors import GlossatorError


@pytest.fixture
def corpus(workspace, curate, posts):
    """An everyday word is defined, because its branch was kept whole."""
    curate("keep", "--branch", "control")
    return posts([f"out of control {n}" for n in range(3)] + [f"what a glym {n}" for n in range(9)] + ["a blorf"])


def test_the_queue_is_ordered_by_mentions_times_doubt(corpus, curate):
    listed = curate("suggest", corpus)
    assert [line.split(":")[0].split() for line in listed.out.splitlines()[1:]] == [
        ["3", "0.80", "prune", "control"],
        ["9", "0.02", "approve", "glym"],
        ["1", "0.02", "approve", "blorf"],
    ]
    assert "0 of 13 mentions in 13 posts" in listed.err


def test_suggestions_apply_in_bulk_after_a_dry_run(workspace, corpus, curate, shown):
    log = log_file(workspace).read_bytes()
    assert curate("suggest", corpus, "--apply", "--dry-run").out == "would prune control\n"
    assert log_file(workspace).read_bytes() == log
    assert "3 of 13 mentions" in curate("suggest", corpus, "--apply").err
    decision = read_log(workspace).decisions[-1]
    assert decision.suggested_by.startswith("glossator ") and "everyday word" in decision.reason
    assert not shown("out of control")
    assert "13 of 13 mentions" in curate("suggest", corpus, "--apply", "--action", "approve").err


def test_a_pruned_form_settles_only_its_own_mentions(workspace, curate, posts):
    curate("prune", "glym", "--form", "glyms")
    assert "2 of 3 mentions" in curate("suggest", posts(["glyms", "Glyms", "glym"])).err


def gap_words(workspace, texts, **options):
    posts = [InputPost(str(number), text) for number, text in enumerate(texts)]
    return {gap.word: gap for gap in find_gaps(workspace, open_snapshot(workspace), posts, ["en"], **options).ranked}


def test_gaps_are_unfamiliar_words_that_the_graph_lacks(workspace):
    texts = [f"those quibnaks and zorps, number {n}" for n in range(4)] + ["one quibnak", "a vlemp &amp; a z0rp"]
    texts += ["@handlex see https://example.org/pathx #taggx", "a snarg of lampism"] + ["copied spamx"] * 9
    gaps = gap_words(workspace, texts)
    assert {word: gap.posts for word, gap in gaps.items()} == {"quibnak": 5, "vlemp": 1, "spamx": 1}
    assert next(iter(gaps)) == "quibnak"
    assert {text[start:end] for text, start, end in gaps["quibnak"].contexts} == {"quibnak", "quibnaks"}


def test_a_word_that_was_decided_on_is_no_gap(workspace, curate):
    curate("prune", "snarg")
    curate("dismiss", "quibnak")
    curate("add", "vlemp")
    assert gap_words(workspace, ["snargs, quibnaks and vlemps"]) == {}
    assert gap_words(workspace, []) == {}


def test_flagged_words_come_first_however_familiar(workspace, curate, posts, tmp_path):
    (tmp_path / "flags.csv").write_text("annotator,word\n1,Lamp people\n2,lamp-people.\n2,absent\n")
    listed = curate("gaps", posts(["a quibnak", "the lamp people again"]), "--flagged", tmp_path / "flags.csv").out
    assert listed.splitlines()[:4] == [
        "lamp people (1 post, flagged 2 times)",
        "    the [lamp people] again",
        "absent (0 posts, flagged 1 time)",
        "quibnak (1 post)",
    ]


def test_a_definition_from_the_workspaces_file_keeps_its_credit(workspace, curate):
    listed = curate("lookup", "Flurb", "nonesuch", "--only", "wiktionary")
    assert "1  flurb: A small cloud. [wiktionary]" in listed.out and "no definition of nonesuch" in listed.err
    with pytest.raises(GlossatorError, match="no candidate '2'"):
        curate("lookup", "flurb", "--only", "wiktionary", "--accept", 2)
    curate("lookup", "flurb", "--only", "wiktionary", "--accept", 1)
    (mention,) = Enricher().enrich("two flurbs").mentions
    sense = mention.senses[0]
    assert (mention.show, sense.source, sense.license) == ("define", "wiktionary", "CC-BY-SA-4.0")
    assert sense.url == "https://en.wiktionary.org/wiki/flurb"


def test_one_reference_answers_when_the_other_fails(workspace, curate, scripted):
    scripted.answer = lambda request: (404, {}, b"")
    listed = curate("lookup", "flurb", "--dbpedia", scripted.url)
    assert "A small cloud." in listed.out and "DBpedia:" in listed.err


@pytest.mark.real
def test_both_services_give_candidates(curate, shown, mediawiki, virtuoso):
    where = ["--wiktionary", mediawiki.url, "--dbpedia", virtuoso.url]
    candidates = curate("lookup", "zorp", *where).out.splitlines()[::2]
    assert [line.rpartition(" ")[2] for line in candidates] == ["[wiktionary]", "[wiktionary]", "[dbpedia]"]
    curate("lookup", "zorp", *where, "--accept", 3)
    sense = Enricher().enrich("a zorp").mentions[0].senses[0]
    assert (sense.source, sense.license) == ("dbpedia", "CC-BY-SA-3.0") and sense.url.endswith("Zorp_(slur)")
