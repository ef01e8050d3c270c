"""Answers as people save them give the clean file's result, or a message that names the cause."""

import csv
import json
import random

import pytest

from glossator import GlossatorError, agreement

UNITS = [[1, 1, 2], [2, 2, 2], [1, 3, 3], [3, 3, None], [1, 1, 1], [2, None, 1], [10, 3, 10]]


def figures(result):
    return [[(p["alpha"], p["interval"], p["answers"]) for p in q["phases"]] for q in result["questions"]]


def save(path, rows):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_every_layout_gives_one_result(tmp_path, study_rows):
    rows, options = study_rows(posts=20, annotators=3), {"resamples": 200}
    clean = agreement(rows, phase="phase", **options)
    shuffled = random.Random(0).sample(rows, len(rows))
    assert agreement(save(tmp_path / "shuffled.csv", shuffled), phase="Phase", **options) == clean

    long = [row | {"what": "answer"} for row in rows]
    assert agreement(long, phase="phase", question="what", **options) == clean

    wide = {}
    for row in rows:
        wide.setdefault((row["post"], row["phase"]), {"post": row["post"], "phase": row["phase"], "note": "x"})
        wide[row["post"], row["phase"]][row["annotator"]] = row["answer"]
    assert agreement(list(wide.values()), phase="phase", wide=True, answer="a*", **options) == clean

    files = [
        save(tmp_path / f"{n}.csv", [r for r in rows if r["phase"] == p]) for n, p in (("after", 2), ("before", 1))
    ]
    assert figures(agreement(files, phase=":file", **options)) == figures(clean)

    files = [save(tmp_path / f"a{n}.csv", [r for r in rows if r["annotator"] == f"a{n}"]) for n in range(3)]
    assert agreement(files, phase="phase", annotator=":file", **options) == clean
    (tmp_path / "joined.csv").write_text("".join(file.read_text() for file in files))
    assert agreement(tmp_path / "joined.csv", phase="phase", **options) == clean


def test_case_and_spaces_do_not_matter(study_rows):
    rows, chance = study_rows(posts=20), random.Random(0)
    respellings = [str, str.upper, " {} ".format, "{}\u00a0".format]
    messy = [{key: chance.choice(respellings)(str(value)) for key, value in row.items()} for row in rows]
    options = {"phase": "phase", "arm": "arm", "resamples": 200}
    assert figures(agreement(messy, **options)) == figures(agreement(rows, **options))


def test_a_full_stop_makes_no_new_group_or_term(study_rows):
    rows = [row | {"terms": "zorp"} for row in study_rows(posts=10)]
    dotted = [rows[0] | {"terms": "Zorp.", "arm": "control."}, *rows[1:]]
    options = {"phase": "phase", "group": "arm", "terms": "terms", "resamples": 0}
    assert agreement(dotted, **options) == agreement(rows, **options)


@pytest.mark.parametrize("level", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("blank", ["", " ", "NA", "n/a", "NaN", "null", "#N/A", "None", float("nan")])
def test_numbers_and_blanks_have_many_spellings(of_units, level, blank):
    spellings = [str, float, "{},0".format, " {}.00".format]
    messy = [[spellings[(p + a) % 4](v) if v else blank for a, v in enumerate(unit)] for p, unit in enumerate(UNITS)]
    assert figures(of_units(messy, level=level)) == figures(of_units(UNITS, level=level))


def test_decimal_commas(of_units):
    halves = [[value and value + 0.5 for value in unit] for unit in UNITS]
    commas = [[value and str(value).replace(".", ",") for value in unit] for unit in halves]
    assert figures(of_units(commas, level="ratio")) == figures(of_units(halves, level="ratio"))


@pytest.mark.parametrize(
    ("labels", "options"), [(("hate", "none"), {}), (("Hate", "None"), {}), (("NA", "EU"), {"keep_label": "NA"})]
)
def test_a_label_that_looks_blank_is_kept(of_units, labels, options):
    found = of_units([[labels[0]] * 2, [labels[1]] * 2], **options)["questions"][0]["phases"][0]
    assert (found["alpha"], found["answers"]) == (1, 4)


@pytest.mark.parametrize(
    "spell", [";".join, " ; ".join, ", ".join, "|".join, json.dumps, str, list, lambda x: str(tuple(x))]
)
def test_several_labels_have_many_spellings(of_units, spell):
    sets = [[["a", "b"], ["b", "a"]], [["a"], ["A", "c"]], [["c"], ["c"]], [["b"], ["a", "b", "c"]]]
    spelt = [[spell(labels) for labels in unit] for unit in sets]
    assert of_units(spelt, level="multi") == of_units(sets)


def test_a_comma_inside_a_label_stays(of_units):
    result = of_units([["race, colour;sex", "sex"], ["race, colour", "race, colour"]], level="multi")
    assert [question["question"] for question in result["questions"][1:]] == ["answer: race, colour", "answer: sex"]


@pytest.mark.parametrize(
    ("units", "options", "cause"),
    [
        ([["low", "high"]], {"level": "ordinal"}, "--order"),
        ([["low", "top"]], {"order": ["low", "high"]}, "'top'"),
        ([[1, "x"]], {"level": "interval"}, "needs numbers"),
        ([[1, -1]], {"level": "ratio"}, "negative"),
        ([["1,000", "2"]], {"level": "interval"}, "thousands"),
        ([["a;b", "a"]], {}, "--level multi"),
        ([["1,2", "1"], ["2", "2"]], {}, "--level multi"),
        ([["yes", "?"]], {}, "--missing"),
        ([["hate", "None"]], {}, "--keep-label"),
        ([["yes", "TRUE"], ["no", "no"]], {}, "--merge"),
        ([["1", "TRUE"], ["0", "0"]], {}, "--merge"),
        ([["not hate", "not_hate"]], {}, "--merge"),
        ([["hate", "hate."]], {}, "--merge"),
        ([["a", "b"]], {"question": "post", "answer": "answer", "questions": {"c": {}}}, "rules for 'c'"),
        ([["a", "b"]], {"annotators": [{"annotator": "z", "g": "G"}], "group": "g"}, "ids match"),
        ([["a", "b"]], {"merge": {"c": "a"}}, "no answer has"),
        ([["a", "b"]], {"answer": "label"}, "no column 'label'"),
        ([["a", "b"]], {"target_group": "g"}, "--target-group"),
        ([["a", "b"]], {"none_label": "c"}, "--none-label"),
        ([["a", "b"]], {"primary": "c"}, "--primary"),
        ([["a", "b"]], {"colour": 1}, "colour"),
        ([["a", "b"]], {"questionnaire": "nothing"}, "hate-targets"),
        ([["a", "b"]], {"questionnaire": "hate-targets", "answer": "answer"}, "no question 'answer'"),
        ([], {}, "empty"),
    ],
)
def test_doubtful_input_is_refused_with_the_fix(of_units, units, options, cause):
    with pytest.raises(GlossatorError, match=cause):
        of_units(units, **options)


def test_an_order_or_a_questionnaire_makes_text_ordinal(of_units):
    ranks, names = [[0, 1], [1, 2], [2, 2], [0, 0], [0, 2]], ["no", "unclear", "yes"]
    expected = figures(of_units(ranks, level="ordinal"))
    assert figures(of_units([[names[rank] for rank in unit] for unit in ranks], order=names)) == expected
    shown = ["No", "It is unclear", "Yes"]
    rows = [{"post": p, "annotator": a, "Hate": shown[r]} for p, unit in enumerate(ranks) for a, r in enumerate(unit)]
    assert figures(agreement(rows, questionnaire="gender-sexuality", resamples=0)) == expected


@pytest.mark.parametrize(
    "names",
    [
        ("before", "after"),
        ("Pre", "Post"),
        ("pre-test", "post-test"),
        ("2", "10"),
        ("phase 2", "phase 10"),
        ("T1", "T2"),
        ("without definitions", "with definitions"),
        ("baseline", "follow-up"),
        ("2024-12-30", "2025-01-06"),
    ],
)
def test_phases_are_put_in_order(study_rows, names):
    rows = [row | {"phase": names[row["phase"] - 1]} for row in reversed(study_rows(posts=20))]
    result = agreement(rows, phase="phase", resamples=0)
    assert [phase["phase"] for phase in result["mean"]["phases"]] == list(names)
    assert result["mean"]["change"]["estimate"] > 0


@pytest.mark.parametrize(
    "names", [("plain", "glossed"), ("B", "A"), ("30/12/2024", "06/01/2025"), ("02/01/2025", "01/01/2025")]
)
def test_an_unknown_order_is_asked_for(study_rows, names):
    rows = [row | {"phase": names[row["phase"] - 1]} for row in study_rows(posts=20)]
    with pytest.raises(GlossatorError, match="--phases"):
        agreement(rows, phase="phase")
    assert agreement(rows, phase="phase", phases=names, resamples=0)["mean"]["change"]["estimate"] > 0


def test_duplicates_are_reported_and_never_guessed_at(study_rows):
    rows = study_rows(posts=10)[:60]
    other = rows[0] | {"answer": "yes" if rows[0]["answer"] == "no" else "no"}

    def alpha(own, **options):
        return figures(agreement(own, resamples=0, **options))

    assert alpha(rows + rows[:3]) == alpha(rows)
    assert agreement(rows + rows[:3])["duplicates"][0]["repeated"] == 3
    with pytest.raises(GlossatorError, match=r"duplicate.*row 1 and.*row 61.*--phase"):
        alpha([*rows, other])
    for policy, kept in (("first", rows), ("last", [other, *rows[1:]]), ("drop", rows[1:])):
        assert alpha([*rows, other], duplicates=policy) == alpha(kept)


@pytest.mark.parametrize("ids", [("aB", "Ab"), ("007", "7"), ("1.26943E+18", "5")])
def test_ids_that_may_differ_are_not_joined_silently(ids):
    rows = [{"post": post, "annotator": annotator, "answer": ids.index(post)} for post in ids for annotator in "xy"]
    with pytest.raises(GlossatorError, match="--ids exact"):
        agreement(rows)
    assert agreement(rows, ids="exact")["design"]["posts"] == 2


def test_long_ids_keep_every_digit():
    rows = [{"post": 1269431928295391232 + n, "annotator": a, "answer": n} for n in (0, 1) for a in "xy"]
    assert [row["post"] for row in agreement(rows, labels=True)["labels"]] == [
        "1269431928295391232",
        "1269431928295391233",
    ]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"post": " "}, "row 5: the post is blank"),
        ({"phase": None}, "row 5: the phase"),
        ({"arm": "other"}, "two arms"),
    ],
)
def test_a_faulty_row_is_named(study_rows, change, cause):
    rows = study_rows(posts=5)
    rows[4] |= change
    with pytest.raises(GlossatorError, match=cause):
        agreement(rows, phase="phase", arm="arm")
