import csv
import gzip
import json
import subprocess
import sys
from itertools import islice
from pathlib import Path

import pytest

from glossator import Enricher
from kg.build import build
from kg.catalogue import add_source
from workspace.folder import Workspace
from workspace.settings import Source

pytestmark = pytest.mark.real


@pytest.fixture(scope="module")
def enricher(full):
    return Enricher(full)


@pytest.fixture(scope="module")
def languages(data, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("languages"))
    for kind, path, langs in (
        ("wiktionary", "wiktionary/wiktionary.reshaped.jsonl.gz", ("el", "ko")),
        ("lexicon", "lexicons/hurtlex_NL.tsv", ("nl",)),
        ("lexicon", "lexicons/sinhala-keywords.txt", ("si",)),
    ):
        add_source(workspace, Source("", kind, str(data / path), langs), print)
    build(workspace, print)
    return workspace


def texts(path, column):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[column] for row in csv.DictReader(file)]


def test_the_papers_example(enricher):
    kebabs, homosexuals = enricher.enrich("the kebabs are a bunch of homosexuals").mentions
    slur = kebabs.senses[0]
    assert (kebabs.show, slur.source, slur.license, slur.targets[0]) == (
        "define",
        "wiktionary",
        "CC-BY-SA-4.0",
        "muslims",
    )
    assert "slur" in slur.labels and slur.url == "https://en.wiktionary.org/wiki/kebab"
    assert sum("slur" in sense.labels for sense in kebabs.senses) == 1  # the starter's twin is not repeated
    assert homosexuals.term == "homosexual"


@pytest.mark.parametrize(
    "text",
    [
        "It is out of control: his face is in every book.",
        "We grilled zucchini on a brick and watched a comet over San Diego.",
        "X marks the spot, as the giver said.",
    ],
)
def test_general_entities_short_names_and_niche_slang_are_hidden(enricher, text):
    assert enricher.enrich(text).mentions == []
    assert {mention.show for mention in enricher.enrich(text, all=True).mentions} == {"hide"}


def test_all_adds_hidden_mentions_and_changes_no_shown_one(enricher, data):
    with gzip.open(data / "posts/posts-100k.jsonl.gz") as lines:
        posts = [json.loads(line)["text"] for line in islice(lines, 3000)]

    def shown(post):
        return [(each.start, each.end, each.show, each.senses[0]) for each in post.mentions if each.show != "hide"]

    usual = list(enricher.enrich_many(posts))
    assert list(map(shown, usual)) == list(map(shown, enricher.enrich_many(posts, all=True)))
    assert usual[:300] == [enricher.enrich(text, str(place)) for place, text in enumerate(posts[:300], 1)]
    assert all(each.senses[0].definition for post in usual for each in post.mentions if each.show == "define")


def test_the_papers_posts_go_through(run, full, data):
    options = ("--text-column", "Question", "--id-column", "Question ID")
    posts = run("enrich", data / "haterep/database.csv", *options, workspace=full).stdout.rstrip("\n").split("\n")
    assert [json.loads(post)["text"] for post in posts] == texts(data / "haterep/database.csv", "Question")
    assert len(posts) == 240


def test_the_linking_scores_meet_their_goals(data):
    script = Path(__file__).parents[2] / "benchmarks/score.py"
    done = subprocess.run(
        [sys.executable, script, "--command", f"{sys.executable} -m glossator"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_greek_and_sinhala_term_is_found_as_people_write_it(languages):
    for lang, spellings in (("el", (str, str.upper)), ("si", (str, lambda term: term.replace("\u200d", "")))):
        enricher = Enricher(languages, lang=lang, all=True)
        terms = [entry.term for entry in enricher.snapshot.entries.values() if entry.lang == lang]
        terms = [term for term in terms if term[0].isalpha() and not term.isascii() and "." not in term]
        assert len(terms) > 200
        for spell in spellings:
            posts = enricher.enrich_many(f"« {spell(term)} »" for term in terms)
            assert [post.text for post in posts if [each.text for each in post.mentions] != [post.text[2:-2]]] == []


def test_korean_terms_are_found_under_their_particles_in_real_replies(languages, data):
    posts = Enricher(languages, lang="ko", all=True).enrich_many(
        texts(data / "instigation/jtbc_reply.csv", "reply_text")
    )
    attached = [(post, each) for post in posts for each in post.mentions if "particle" in each.rules]
    assert len(attached) > 100
    assert all(post.text[each.end].isalpha() and each.text.isalpha() for post, each in attached)


def test_dutch_terms_are_found_in_real_tweets_only_when_dutch_is_asked_for(languages, data):
    tweets = texts(data / "dutch/tweets-validated.csv", "unprocessed")
    for lang, least, most in (("nl", 300, 10_000), ("en", 0, 0)):
        posts = Enricher(languages, lang=lang).enrich_many(tweets)
        assert least <= sum(":nl:" in each.entry for post in posts for each in post.mentions) <= most
