import random

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from glossator import GlossatorError, agreement


def first(result):
    return result["questions"][0]["phases"][0]


def grids(values, width=None):
    widths = st.just(width) if width else st.integers(2, 5)
    return widths.flatmap(lambda n: st.lists(st.lists(values, min_size=n, max_size=n), min_size=2, max_size=12))


def nltk_task(units, **options):
    from nltk.metrics.agreement import AnnotationTask

    return AnnotationTask([(a, p, v) for p, unit in enumerate(units) for a, v in enumerate(unit)], **options)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval", "ratio"])
@given(units=grids(st.sampled_from([None, 0, 1, 2.5, 3, 10])))
def test_alpha_agrees_with_krippendorff(of_units, level, units):
    compared = {v for unit in units for v in unit if v is not None and sum(w is not None for w in unit) > 1}
    ours = first(of_units(units, level=level))
    if len(compared) < 2:
        assert ours["alpha"] is None
        assert ours["reason"]
    else:
        theirs = krippendorff.alpha(np.array(units, float).T, level_of_measurement=level)
        assert ours["alpha"] == pytest.approx(theirs, abs=1e-8)


@given(units=grids(st.frozensets(st.sampled_from("abcd"), min_size=1)))
def test_masi_agrees_with_nltk(of_units, units):
    from nltk.metrics.distance import masi_distance

    assume(len({value for unit in units for value in unit}) > 1)
    theirs = nltk_task(units, distance=masi_distance).alpha()
    assert first(of_units(units, level="multi"))["alpha"] == pytest.approx(theirs, abs=1e-8)


@given(units=grids(st.sampled_from("abc")))
def test_kappas_and_raw_agreement_agree_with_nltk(of_units, units):
    assume(all(len(set(column)) > 1 for column in zip(*units, strict=True)))
    ours, task = first(of_units(units)), nltk_task(units)
    theirs = task.pi(), task.kappa(), task.avg_Ao()
    assert (ours["fleiss"], ours["cohen"], ours["agreement"]) == pytest.approx(theirs, abs=1e-8)


def test_the_matrix_compares_each_pair_on_the_posts_they_share(of_units):
    units = [["a", "a", None]] * 3 + [["b", "b", "a"]] * 3 + [["a", "b", "a"], ["b", None, "b"], ["a", None, "a"]]
    pairs = {tuple(pair["annotators"]): pair for pair in of_units(units)["pairwise"][0]["pairs"]}
    assert set(pairs) == {("0", "1"), ("0", "2")}  # 1 and 2 share only four
    assert pairs["0", "1"]["posts"] == 7
    assert pairs["0", "1"]["cohen"] == pytest.approx(nltk_task([unit[:2] for unit in units[:7]]).kappa())


def test_each_label_of_a_set_is_a_yes_or_no(of_units):
    units = [["a;b", "a"], ["b", "b"], ["[]", "a"], ["", "b"]]
    result = of_units(units, level="multi")
    assert [question["question"] for question in result["questions"]] == ["answer", "answer: a", "answer: b"]
    alphas = [question["phases"][0]["alpha"] for question in result["questions"][1:]]
    assert alphas == [first(of_units(own))["alpha"] for own in ([[1, 1], [0, 0], [0, 1]], [[1, 0], [1, 1], [0, 0]])]
    assert result["mean"]["phases"][0]["alpha"] == pytest.approx(np.mean(alphas))
    assert first(of_units(units, level="multi", blank_is_none=True))["posts"] == 4


def test_no_variation_is_undefined_with_a_reason(of_units):
    result = of_units([["no", "no"]] * 10, resamples=200)
    assert (first(result)["alpha"], first(result)["interval"], first(result)["agreement"]) == (None, None, 1)
    assert "'no'" in first(result)["reason"]
    assert set(first(result)["reasons"]) == {"fleiss", "cohen", "ac1"}
    assert "undefined" in result["verdict"]["sentence"]


def test_a_lone_yes_gives_zero_beside_high_agreement(of_units):
    found = first(of_units([["no", "no"]] * 9 + [["no", "yes"]], resamples=500))
    assert (found["alpha"], found["agreement"], found["prevalence"]) == (0, 0.9, {"no": 0.95, "yes": 0.05})
    assert found["interval"] is None
    assert "few posts" in found["interval_reason"]


def test_interval_alpha_survives_large_offsets_and_many_values(of_units):
    chance = random.Random(0)
    units = [
        [round(truth + chance.gauss(0, 1), 4) for _ in range(3)] for truth in (chance.gauss(0, 1) for _ in range(900))
    ]
    shifted = [[value + 1e9 for value in unit] for unit in units]
    alpha = first(of_units(units, level="interval"))["alpha"]
    assert alpha == pytest.approx(0.5, abs=0.06)
    assert first(of_units(shifted, level="interval"))["alpha"] == pytest.approx(alpha, abs=1e-6)
    with pytest.raises(GlossatorError, match="--level interval"):
        of_units(units)


def spans_alpha(marks, posts=1500, **options):
    rows = [
        {"post": post, "annotator": annotator, "text": "x" * 60, "answer": marks(post)}
        for post in range(posts)
        for annotator in "abc"
    ]
    return first(agreement(rows, text="text", resamples=200, **options))


def test_spans_marked_by_chance_give_zero_and_shared_ones_give_one():
    chance = random.Random(0)
    found = spans_alpha(lambda post: [[at := chance.randrange(55), at + 5]] if chance.random() < 0.5 else [])
    assert found["interval"][0] < 0 < found["interval"][1]
    assert abs(found["alpha"]) < 0.03
    assert spans_alpha(lambda post: [{"start": post % 50, "end": post % 50 + 4}], 30)["alpha"] == 1


@pytest.mark.parametrize(("span", "cause"), [([50, 70], "ends after the text"), ([5, 5], "not a span")])
def test_impossible_spans_are_refused(span, cause):
    with pytest.raises(GlossatorError, match=cause):
        spans_alpha(lambda post: [span], 3)


def test_votes_keep_ties_and_weights_break_them():
    rows = [{"post": 1, "annotator": name, "answer": name, "trust": trust} for name, trust in (("a", 1), ("b", 3))]
    (plain,), (weighted,) = (agreement(rows, labels=True, **more)["labels"] for more in ({}, {"weight": "trust"}))
    assert (plain["majority"], plain["tied"], plain["dawid_skene"]) == (None, ["a", "b"], None)
    assert (weighted["majority"], weighted["soft"]) == ("b", {"a": 0.25, "b": 0.75})


def test_dawid_skene_keeps_a_rare_label_when_each_person_gives_few_answers():
    chance = random.Random(1)
    truth = [int(chance.random() < 0.15) for _ in range(300)]
    rows = [
        {"post": post, "annotator": annotator, "answer": own if chance.random() < 0.85 else 1 - own}
        for post, own in enumerate(truth)
        for annotator in chance.sample(range(600), 3)
    ]
    labels = agreement(rows, labels=True, resamples=100)["labels"]
    assert all(row["dawid_skene"] == row["majority"] for row in labels if max(row["soft"].values()) == 1)
    assert np.mean([row["dawid_skene"] == str(truth[int(row["post"])]) for row in labels]) > 0.9


def test_dawid_skene_sees_through_careless_annotators(of_units):
    chance = random.Random(0)
    truth = [chance.choice("abc") for _ in range(400)]
    units = [
        [chance.choice("abc") if chance.random() < rate else own for rate in (0.1, 0.1, 0.9, 0.9, 0.9)] for own in truth
    ]
    labels = of_units(units, labels=True)["labels"]
    right = {
        how: np.mean([row[how] == truth[int(row["post"])] for row in labels]) for how in ("majority", "dawid_skene")
    }
    assert right["dawid_skene"] > 0.9 > 0.8 > right["majority"]
