import json
import random
import runpy
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from enrich.batch import Layout
from ontology.questionnaire import load_questionnaire, shipped
from study.collect.report import report
from study.collect.simulation import simulate
from study.design.create import DESIGNS, design_text, read_study_posts
from study.design.folder import StudyFolder, StudyPost
from study.design.model import parse_design
from study.design.places import deal, plan
from study.design.power import forecast
from workspace.errors import GlossatorError
from workspace.folder import Workspace

ROOT = Path(__file__).parents[3]


def designed(template="gender-sexuality", kind="controlled"):
    return parse_design(design_text("s", template, kind), "it")


@pytest.mark.parametrize("template", shipped())
def test_a_template_goes_through_new_simulate_and_report(run, template):
    made = run("study", "new", "s", "--template", template, "--posts", ROOT / "examples/posts.csv")
    assert "Smallest change" in made.stdout and "annotators, on" in made.stdout
    assert "Simulated" in run("study", "simulate", "s").stdout
    result = json.loads(run("study", "report", "s", "--simulated", "--format", "json", "--resamples", 200).stdout)
    assert result["simulated"] is True
    assert result["verdict"]["about"] == load_questionnaire(template).primary
    assert [phase["phase"] for phase in result["mean"]["phases"]] == ["1", "2"]
    assert result["design"]["answers"] == 8 * 6 * 2 * 2
    assert "not open" in run("study", "report", "s", check=False).stderr


@pytest.mark.parametrize("kind", DESIGNS)
@pytest.mark.parametrize("template", shipped())
def test_one_post_is_enough_for_a_dry_run(draft, template, kind):
    with simulate(draft(1, template, kind, quota=None)) as study:
        assert report(study, 100)["design"]["posts"] == 1


def test_a_dry_run_has_the_effect_asked_for(draft):
    with simulate(draft(600, quota=3), 0.3) as study:
        result = report(study, 200)
    changes = {arm["arm"]: arm["questions"][0]["change"]["estimate"] for arm in result["arms"]}
    assert changes == pytest.approx({"plain": 0, "definitions": 0.3}, abs=0.05)
    assert result["questions"][0]["phases"][0]["alpha"] == pytest.approx(0.35, abs=0.05)
    assert result["verdict"]["finding"] == "higher"


def test_the_printed_power_is_what_the_analysis_finds():
    design, share_found = designed(), runpy.run_path(str(ROOT / "benchmarks/study_power.py"))["share_found"]
    assert share_found(design, 60, forecast(design, 60, 0.1).detectable, 80) == pytest.approx(0.8, abs=0.12)


def test_the_annotators_said_to_be_needed_give_the_power_wanted():
    needed = forecast(designed(), 8, 0.1)
    enough = forecast(designed(), needed.posts_needed, 0.1)
    assert enough.annotators == needed.annotators_needed
    assert (enough.power, enough.detectable) == pytest.approx((0.8, 0.1), abs=0.01)


def test_the_papers_design_has_96_places_of_15_posts():
    places = plan(designed(kind="paper"), 240)
    assert [len(set(place.posts)) for place in places] == [15] * 96
    assert Counter(Counter((place.group, post) for place in places for post in place.posts).values()) == {3: 480}


def test_arms_come_in_shuffled_blocks_that_follow_the_seed():
    design = designed()
    arms = [place.arm for place in plan(design, 240) if place.group == "target"]
    assert set(zip(arms[::2], arms[1::2], strict=True)) == {("plain", "definitions"), ("definitions", "plain")}
    assert plan(design, 240) == plan(design, 240)


@given(st.dictionaries(st.integers(0, 40), st.integers(1, 7), min_size=1), st.integers(1, 20), st.integers())
def test_dealing_meets_any_quota_exactly(wanted, each, seed):
    hands = deal(wanted, each, random.Random(seed))
    assert Counter(post for hand in hands for post in hand) == wanted
    assert all(len(set(hand)) == len(hand) <= each for hand in hands)
    assert max(map(len, hands)) - min(map(len, hands)) <= 1


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "format = 1"),
        ("posts_each", "post_each", "post_each"),
        ('primary = "hate"', 'primary = "comment"', "`primary` must be one of"),
        ('"definitions"]', '"plain"]', "listed twice"),
        ('accept = ["Yes"]', 'accept = ["yes"]', "`accept`"),
        ('answers = { "gender" = "men" }', 'answers = { gender = "man" }', "number 2 cannot answer"),
        ("phases = 2", "phases = ", "line"),
    ],
)
def test_a_faulty_design_is_refused_by_its_cause(old, new, cause):
    with pytest.raises(GlossatorError, match=cause):
        parse_design(design_text("s", "gender-sexuality").replace(old, new, 1), "it")


def test_only_the_text_and_the_context_asked_for_are_kept(tmp_path):
    (tmp_path / "posts.csv").write_text("id,text,Parent,label\n7,first,3,hateful\n8,second,7.0,hateful\n9, ,,fine\n")
    found = read_study_posts(str(tmp_path / "posts.csv"), Layout(), 100, parent="parent")
    assert found == ([StudyPost("7", "first"), StudyPost("8", "second", "first")], 1)


def test_a_study_is_never_overwritten_and_stays_in_its_folder(run, draft):
    folder = draft()
    arguments = ("--template", "hate-targets", "--posts", ROOT / "examples/posts.csv")
    assert "already a study" in run("study", "new", "s", *arguments, workspace=folder.workspace, check=False).stderr
    assert folder.draft().design.primary == "class"
    with pytest.raises(GlossatorError, match="cannot name"):
        StudyFolder(Workspace(folder.root), "../s")
    with pytest.raises(GlossatorError, match="Two posts have the id"):
        draft([StudyPost("1", "one"), StudyPost("1", "two")])
