import runpy
from pathlib import Path

import numpy as np
import pytest

from glossator import GlossatorError, agreement
from study.agreement.resampling import holm

OPTIONS = {"phase": "phase", "resamples": 1000}


@pytest.mark.parametrize(
    ("errors", "finding", "word"),
    [((0.6, 0.2), "higher", "rose"), ((0.2, 0.6), "lower", "fell"), ((0.4, 0.4), "inconclusive", "Inconclusive")],
)
def test_the_verdict(study_rows, errors, finding, word):
    result = agreement(study_rows(lambda annotator, phase: errors[phase - 1]), **OPTIONS)
    assert result["verdict"]["finding"] == result["questions"][0]["change"]["verdict"] == finding
    assert word in result["verdict"]["sentence"]
    assert "these annotators" in result["caveats"][0]
    assert "confounded" in result["caveats"][1]


def test_posts_are_resampled_in_pairs(study_rows):
    first = [row for row in study_rows() if row["phase"] == 1]
    question = agreement(first + [row | {"phase": 2} for row in first], **OPTIONS)["questions"][0]
    assert question["change"]["interval"] == [0, 0]
    assert np.ptp(question["phases"][0]["interval"]) > 0.1


def test_the_seed_fixes_the_intervals(study_rows):
    one, again, other = (agreement(study_rows(), seed=seed, **OPTIONS)["mean"]["change"] for seed in (1, 1, 2))
    assert one == again != other
    assert one["estimate"] == other["estimate"]


def test_another_question_does_not_move_an_interval(study_rows):
    rows = [row | {"other": at % 7} for at, row in enumerate(study_rows())]
    options = {"phase": "phase", "resamples": 3001}
    alone, beside = (agreement(rows, answer=names, **options) for names in (["answer"], ["other", "answer"]))
    assert alone["questions"][0]["phases"] == beside["questions"][1]["phases"]


def test_many_posts_are_resampled_as_few_are(study_rows):
    """Past 2,000 posts, those that look alike are drawn together. Four times the posts should halve the width."""
    few, many = (
        agreement(study_rows(posts=posts, annotators=3), **OPTIONS)["mean"]["change"] for posts in (1000, 4000)
    )
    assert np.ptp(few["interval"]) / np.ptp(many["interval"]) == pytest.approx(2, abs=0.25)


def test_holm():
    assert holm([0.01, None, 0.04, 0.03, 0.005]) == pytest.approx([0.03, None, 0.06, 0.06, 0.02])


def test_the_mean_leaves_out_a_question_undefined_in_one_phase(study_rows):
    rows = [row | {"other": row["answer"] if row["phase"] == 1 else "no"} for row in study_rows()]
    result = agreement(rows, answer=["answer", "other"], **OPTIONS)
    assert result["questions"][1]["change"]["estimate"] is None
    for key in ("estimate", "interval"):
        assert result["mean"]["change"][key] == result["questions"][0]["change"][key]
    assert result["mean"]["phases"][0]["alpha"] == result["questions"][0]["phases"][0]["alpha"]


def test_a_control_arm_tells_practice_from_definitions(study_rows):
    practice = agreement(study_rows(annotators=12), arm="arm", **OPTIONS)
    assert practice["mean"]["change"]["verdict"] == "higher"
    assert practice["verdict"]["finding"] == "inconclusive"
    assert not any("confounded" in caveat for caveat in practice["caveats"])

    rows = study_rows(lambda annotator, phase: 0.1 if annotator % 2 and phase == 2 else 0.6, annotators=12)
    result = agreement(rows, arm="arm", **OPTIONS)
    control, defined = (arm["questions"][0] for arm in result["arms"])
    assert defined["difference"]["estimate"] == pytest.approx(
        defined["change"]["estimate"] - control["change"]["estimate"]
    )
    assert result["verdict"]["finding"] == "higher"
    second = agreement([row for row in rows if row["phase"] == 2], arm="arm", resamples=500)
    assert second["verdict"]["finding"] == "higher"


def test_one_odd_annotator_does_not_make_a_difference_between_arms(study_rows):
    rows = study_rows(lambda annotator, phase: 1 if (annotator, phase) == (1, 1) else 0.1, posts=400, annotators=8)
    defined = agreement(rows, arm="arm", **OPTIONS)["arms"][1]["questions"][0]
    assert (defined["change"]["verdict"], defined["difference"]["verdict"]) == ("higher", "inconclusive")


def test_arms_need_a_control_and_enough_people(study_rows):
    rows = [row | {"arm": row["arm"][0]} for row in study_rows(annotators=4)]
    with pytest.raises(GlossatorError, match="--control"):
        agreement(rows, arm="arm", **OPTIONS)
    assert "fewer than 3 annotators" in agreement(rows, arm="arm", control="C", **OPTIONS)["verdict"]["sentence"]


def test_a_rise_that_comes_from_who_left_does_not_hold(study_rows):
    rows = study_rows(lambda annotator, phase: 1 if annotator < 2 else 0.2)
    result = agreement([row for row in rows if row["phase"] == 1 or row["annotator"] > "a1"], **OPTIONS)
    dropouts = result["dropouts"]
    assert (result["verdict"]["finding"], dropouts["dropped"], dropouts["both"], dropouts["holds"]) == (
        "higher",
        2,
        4,
        False,
    )
    stayed = agreement([row for row in rows if row["annotator"] > "a1"], **OPTIONS)
    assert dropouts["completers"]["mean"] == stayed["mean"]


def test_terms_and_steering_from_enriched_posts(tmp_path, run, zorp, study_rows):
    texts = "".join(f"p{n},{'a zorp' if n < 20 else 'hello'}\n" for n in range(60))
    (tmp_path / "posts.csv").write_text("id,text\n" + texts)
    run("enrich", tmp_path / "posts.csv", "--id-column", "id", "-o", tmp_path / "posts.jsonl", workspace=zorp)
    first = [row for row in study_rows() if row["phase"] == 1]
    rows = first + [
        row | {"phase": 2, "answer": "yes" if int(row["post"][1:]) < 20 else row["answer"]} for row in first
    ]
    before = np.mean([row["answer"] == "yes" for row in first[:120]])

    result = agreement(rows, posts=tmp_path / "posts.jsonl", loaded_label="yes", **OPTIONS)
    assert [(term["term"], term["posts"], term["after"]) for term in result["terms"]] == [("zorp", 20, 1)]
    (follows,), (_, yes) = result["steering"]["follows"], result["steering"]["rates"]
    assert (follows["posts"], follows["before"], follows["after"]) == pytest.approx((20, before, 1))
    assert yes["without"]["change"]["estimate"] == 0
    assert yes["difference"]["estimate"] == pytest.approx(1 - before)

    listed = [row | {"shown": "Zorp" * (int(row["post"][1:]) < 20)} for row in rows]
    from_column = agreement(listed, terms="shown", **OPTIONS)
    assert (from_column["terms"], from_column["steering"]["rates"]) == (result["terms"], result["steering"]["rates"])


@pytest.mark.parametrize(
    ("answers", "category"),
    [
        ("w w w", "all targeting"),
        ("n n x", "majority not-targeting"),
        ("w;x w;x w;x w;x w w", "majority targeting"),
        ("u u u n n n", "opinions unclear"),
        ("u u w w n n", "opinions targeting"),
        ("u n x", "no agreement"),
    ],
)
def test_categories_of_post(of_units, answers, category):
    result = of_units([answers.split(), ["n"], ["u"]], level="multi", none_label="n", unclear_label="u")
    assert {name for name, count in result["categories"][0]["phases"][0]["counts"].items() if count} == {category}


@pytest.mark.parametrize("model", [{"posts": 100}, {"posts": 80, "annotators": 24, "spread": 0.8, "arms": True}])
def test_intervals_cover_the_truth(model):
    """A small, seeded run of the benchmark; with 200 studies a share is good to about 0.03."""
    benchmark = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/agreement.py"))
    _, covered, _ = benchmark["coverage"](benchmark["Model"](answers=3, **model), studies=200, resamples=500)
    assert covered >= 0.92
    assert covered <= 0.985 or model.get("arms")  # the comparison of arms is meant to err on the wide side
