import csv
import json

import pytest

from study.corpus.rows import Corpus
from study.corpus.threads import Replies, describe_threads, read_threads
from workspace.errors import GlossatorError


@pytest.fixture
def threads(tmp_path):
    def read(replies, **options):
        (tmp_path / "comments.csv").write_text("id,text,side\na,one two two,L\nb,three,l\nc,silence,R\n")
        (tmp_path / "replies.csv").write_text(replies)
        comments = Corpus([str(tmp_path / "comments.csv")], wanted={"side": "--by"})
        return read_threads(comments, Replies([str(tmp_path / "replies.csv")], "hate", **options))

    return read


def scores(found):
    return [thread.row["glossator_instigation"] for thread in found]


def test_a_score_is_the_share_of_labelled_replies(threads):
    found, notes = threads("id,hate\na.1,1.0\na.1,1\na.2,0\na.3,\nb.1,No\nz.1,1\n")
    assert scores(found) == [0.5, 0, None]
    assert len(notes) == 4
    (group,) = describe_threads(found, ["side"])["groups"]
    assert group["group"] == ["l"]
    assert [group["instigating"][name]["mean"] for name in ("words", "vocabulary", "replies")] == [3, 2, 2]


def test_a_reply_to_a_reply_counts_for_the_comment_and_a_loop_for_none(threads):
    found, notes = threads("id,parent,hate\n3,2,rude\n2,1,rude\n1,a,fine\n4,5,rude\n5,4,rude\n", hateful=["Rude"])
    assert scores(found) == [2 / 3, None, None]
    assert "Left out replies to no known comment: 2." in notes


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ("id,hate\na.1,2\na.2,0\n", "--hateful"),
        ("id,hate\na.1,1\na.1,0\n", "twice"),
        ("id,hate\n1,1\n", "--parent-column"),
        ("id,hate\nx.1,1\n", "No labelled reply"),
    ],
)
def test_unclear_replies_are_refused(threads, replies, cause):
    with pytest.raises(GlossatorError, match=cause):
        threads(replies)


@pytest.mark.real
def test_the_published_counts_and_scores(run, data, tmp_path):
    channels = {"cnn": 418, "fox": 558, "jtbc": 209, "tvc": 652}
    comments = [data / f"instigation/{channel}_comment.csv" for channel in channels]
    replies = [f"--replies={data}/instigation/{channel}_reply.csv" for channel in channels]
    options = "--label-column", "hatespeech_or_not", "--by", ":file", "--scores", tmp_path / "scores.csv"
    result = json.loads(run("corpus", "threads", *comments, *replies, *options, "--format", "json").stdout)
    assert [group["instigating"]["comments"] for group in result["groups"]] == list(channels.values())
    with (tmp_path / "scores.csv").open(encoding="utf-8-sig", newline="") as file:
        errors = [
            float(row["glossator_instigation"]) - float(row["hate_instigation_level"]) for row in csv.DictReader(file)
        ]
    assert len(errors) == 4166 and max(map(abs, errors)) < 0.001


def test_a_parent_that_was_saved_as_a_decimal_is_found(threads):
    found, _ = threads("id,parent,hate\n1,a,no\n2,1.0,yes\n")
    assert scores(found) == [0.5, None, None]
