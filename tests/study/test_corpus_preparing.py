import csv
import json
import math
import random
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrich.batch import Layout
from study.corpus.duplicates import families, wording
from study.corpus.filtering import SELECTED, WEIGHT, filter_posts, keyword_bias
from study.corpus.linking import Selection
from study.corpus.markers import LEXICON, Markers
from study.corpus.rows import Corpus
from study.corpus.sampling import sample_by_terms
from study.corpus.terms import count_terms, find_words
from workspace.errors import GlossatorError
from workspace.folder import Workspace


@pytest.fixture
def corpus(tmp_path):
    def make(rows, *wanted):
        path = tmp_path / "posts.jsonl"
        path.write_text("".join(json.dumps({"text": row} if isinstance(row, str) else row) + "\n" for row in rows))
        return Corpus([str(path)], Layout(), dict.fromkeys(wanted, "--label-column"))

    return make


POSTS = ["those z0rps again", "what a glim", "nice weather", "the glim folk and a zorp", "a lantern"]


@pytest.mark.parametrize(
    ("asked", "kept"),
    [
        ({}, [0, 1, 3]),
        ({"terms": ["Zorps"]}, [0, 3]),
        ({"terms": ["glim", "lantern"]}, [1, 4]),
        ({"labels": ["pejorative"]}, [1, 3]),
        ({"labels": ["loaded"]}, [0, 1, 3]),
        ({"groups": ["migration"]}, [0, 3]),
        ({"labels": ["derogatory"], "groups": ["migrants"]}, []),
    ],
)
def test_filter_by_term_label_or_group(corpus, zorp, asked, kept):
    rows = filter_posts(corpus(POSTS), Selection(zorp, **asked), Counter())
    assert [POSTS.index(row["text"]) for row in rows] == kept


def test_a_label_is_that_of_the_sense_meant(corpus, tmp_path):
    posts = ["I ate a cracker with cheese and some soup", "shut up you stupid white cracker"]
    rows = filter_posts(corpus(posts), Selection(Workspace(tmp_path), labels=["slur"]), Counter())
    assert [row["text"] for row in rows] == posts[1:]


@pytest.mark.parametrize("asked", [{"labels": ["rude"]}, {"groups": ["martians"]}, {"langs": ["ko"]}])
def test_an_unknown_choice_is_refused(zorp, asked):
    with pytest.raises(GlossatorError, match=r"choose from|no terms in ko"):
        Selection(zorp, **asked)


def test_retweets_are_dropped_but_never_for_a_post_that_does_not_match(corpus, zorp):
    posts = [
        "it is here",
        "it IS here",
        "a zorp &amp; co",
        "RT @someone: A  zorp & co https://t.example/1",
        "a zorp & co 🐒",
    ]
    tally = Counter()
    rows = filter_posts(corpus(posts), Selection(zorp), tally, share=1)
    assert [row["text"] for row in rows] == [*posts[:3], posts[4]]
    assert tally["duplicate"] == 1


def test_the_random_share_is_seeded_flagged_and_blind_to_order(corpus, zorp):
    posts, selection = ["a zorp", *(f"plain post {number}" for number in range(2000))], Selection(zorp)

    def kept(posts, seed):
        rows = filter_posts(corpus(posts), selection, Counter(), share=0.1, seed=seed)
        return {row["text"]: (row[SELECTED], row[WEIGHT]) for row in rows}

    first = kept(posts, 1)
    assert first == kept(posts[::-1] * 2, 1) != kept(posts, 2)
    assert first.pop("a zorp") == ("match", 1)
    assert set(first.values()) == {("random", 10)}
    assert 160 < len(first) < 240


def test_keyword_bias_reweights_the_random_share(corpus):
    kinds = [("match", 1, "hate")] * 30 + [("random", 10, "hate")] * 2 + [("random", 10, "none")] * 8
    kinds += [("match", 1, "rude")] * 5
    rows = [{"text": "x", SELECTED: why, WEIGHT: weight, "label": label} for why, weight, label in kinds]
    hate, none, rude = keyword_bias(corpus(rows, SELECTED, WEIGHT, "label"), "label")["labels"]
    assert (hate["missed"], none["missed"], rude["missed"]) == (pytest.approx(20 / 50), 1, 0)
    assert hate["interval"][0] < 0.1 and hate["interval"][1] > 0.7
    assert rude["interval"][1] > 0.9  # finding none in so small a share proves little


def test_filter_gives_back_every_column(run, zorp, tmp_path):
    source = tmp_path / "posts.csv"
    source.write_text("Export\n\nscore;Tweet;id\n-1.5;=1+a zorp;007\n2;plain;008\n;NA glim;\n")
    run("corpus", "filter", source, "-o", tmp_path / "out.csv", workspace=zorp)
    assert list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())) == [
        ["score", "Tweet", "id", "glossator_terms"],
        ["-1.5", "'=1+a zorp", "007", '["zorp"]'],
        ["", "NA glim", "", '["glim"]'],
    ]
    refused = run("corpus", "filter", source, "-o", source, check=False)
    assert refused.returncode == 1 and "zorp" in source.read_text()


def test_a_column_that_comes_late_is_never_lost(run, zorp, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "a zorp"}\n' * 200 + '{"text": "a glim", "extra": 2}')
    done = run("corpus", "filter", "a.jsonl", "-o", "out.csv", workspace=zorp, cwd=tmp_path, check=False)
    assert "'extra'" in done.stderr and not (tmp_path / "out.csv").exists()


def test_a_sample_holds_every_term_and_none_dominates(corpus, zorp):
    posts = [f"zorp {n}" for n in range(300)] + [f"zorp and glim {n}" for n in range(20)]
    posts += [f"glim {n}" for n in range(10)] + ["the glim folk", "the glim folk", "IS and zorp", "nothing"]
    selection = Selection(zorp)

    def counts(size):
        rows = sample_by_terms(corpus(posts), selection, size).rows
        assert len({row["text"] for row in rows}) == size
        return Counter(term for row in rows for term in row["glossator_terms"])

    assert len(counts(3)) == 4
    assert counts(15) == {"zorp": 7, "glim": 7, "glim folk": 1, "IS": 1}
    assert "Every term would appear with --size 3." in sample_by_terms(corpus(posts), selection, 1).notes
    first = sample_by_terms(corpus(posts), selection, 9, seed=1)
    assert first == sample_by_terms(corpus(posts[::-1]), selection, 9, seed=1)
    assert first != sample_by_terms(corpus(posts), selection, 9, seed=2)
    assert len(sample_by_terms(corpus(posts), selection, 1000).rows) == 332


def test_counts_tfidf_and_association(corpus):
    rows = [{"text": f"the zorp zorp {n}", "label": "Yes" if n < 8 else "no"} for n in range(10)]
    rows += [{"text": f"the lamp {n}", "label": "yes" if n < 12 else "no "} for n in range(10, 20)]
    result = count_terms(find_words(corpus([*rows, rows[0]], "label")), "label")
    assert result["terms"][0] == {"term": "zorp", "count": 20, "posts": 10, "tfidf": pytest.approx(20 * math.log(2))}
    assert result["duplicates"] == 1
    (zorp,) = result["labels"][1]["terms"]
    assert zorp["log_odds"] == pytest.approx(math.log(8.5**2 / 2.5**2))
    assert zorp["information_gain"] == pytest.approx(1 + 0.8 * math.log2(0.8) + 0.2 * math.log2(0.2))
    assert zorp["p"] == pytest.approx(4 * 2126 / 184756)


def test_the_plot_keeps_text_as_text(run, zorp, tmp_path):
    rows = "".join(f"zorp {n},<script>x</script>\nglim {n},b\n" for n in range(5))
    run(
        "corpus",
        "terms",
        "-",
        "--label-column",
        "l",
        "-o",
        tmp_path / "p.html",
        input=f"text,l\n{rows}",
        workspace=zorp,
    )
    page = (tmp_path / "p.html").read_text()
    assert page.count("<svg") == 4 and "&lt;script&gt;" in page and "<script" not in page


def test_markers_have_spans_and_pronouns_only_on_request(corpus, zorp):
    text = "😀 Oh my god, they told us the US must stop the r4ts"

    def found(**options):
        (row,) = Markers(zorp, **options).rows(corpus([text]))
        assert all(text[span["start"] : span["end"]] == span["text"] for span in row["glossator_markers"])
        return [(span["text"], span["marker"]) for span in row["glossator_markers"]]

    assert found() == [("must", "obligation"), ("r4ts", "dehumanising")]
    assert found(pronouns=True) == [("they", "them"), ("us", "us"), *found()]


def test_every_marker_in_the_lexicon_is_found(corpus, zorp):
    rows = list(csv.DictReader(LEXICON.read_text("utf-8").splitlines(), delimiter="\t"))
    for lang in {row["lang"] for row in rows}:
        own = [row for row in rows if row["lang"] == lang]
        markers = Markers(zorp, [lang], pronouns=True)
        assert markers.names == ["us", "them", "obligation", "dehumanising", "religion", "threat", "death"]
        for row, (_, spans) in zip(own, markers.find(corpus([row["term"] for row in own])), strict=True):
            assert row["marker"] in ([span.marker for span in spans] or ["none"]), row


def test_markers_of_ones_own(corpus, zorp, tmp_path):
    (tmp_path / "mine.csv").write_text("Term,Marker\nlamp,Light\n")
    (row,) = Markers(zorp, lexicon=tmp_path / "mine.csv").rows(corpus(["two lamps and a lamp"]))
    assert row["marker_light"] == 2


@given(st.integers(0, 10_000))
def test_near_copies_are_one_family_and_strangers_are_not(seed):
    chance = random.Random(seed)
    texts, truth = [], []
    for family in range(12):
        words = [f"w{chance.randrange(300)}" for _ in range(24)]
        edited = [*words[:9], "changed", *words[10:]]
        texts += [" ".join(words), f"RT @a: {' '.join(words[:12])}…", " ".join(edited).upper() + " http://t.example"]
        truth += [family] * 3
    found = families(texts).tolist()
    assert len(set(zip(found, truth, strict=True))) == len(set(found)) == 12
    assert families(texts[::-1]).tolist() == found[::-1]


def test_posts_with_no_words_are_told_apart():
    assert len(set(families(["🐒", "🐷", "@a", "@b", "\ud83d"]).tolist())) == 5
    assert wording("@a") == "@a"
