import re
import time
from collections import Counter

import pytest

from study.collect import people
from study.collect.forms import spans, words
from study.collect.records import read_records
from study.collect.status import status
from study.collect.store import open_study
from study.collect.treatments import view
from study.design.folder import StudyFolder, StudyPost
from workspace.folder import Workspace

DEFINITION = "visitor from space"
CHECKS = [{"text": f"Check {number}: choose neither", "answers": {"class": "neither"}} for number in (1, 2)]


@pytest.fixture
def later(monkeypatch):
    def move(hours):
        now = time.time
        monkeypatch.setattr(time, "time", lambda: now() + hours * 3600)

    return move


def test_the_same_posts_return_after_the_gap_and_no_sooner(site, later):
    here = site(4, design="paper", gap_hours=48)
    annotator = here.enrol()
    first = annotator.do_phase()
    assert len(first) == 4 and here.study.design.codes.completed[0] in annotator.page
    assert here.study.design.codes.completed[1] not in "".join(annotator.seen)
    later(47)
    assert annotator.do_phase() == [] and DEFINITION not in "".join(annotator.seen)
    later(2)
    assert sorted(annotator.do_phase()) == sorted(first)
    assert DEFINITION in "".join(annotator.seen) and here.study.design.codes.completed[1] in annotator.page


def test_each_arm_is_sent_only_its_own_help_and_answers_record_it(site):
    arms = ["plain", "underline", "definitions", "dictionary"]
    here = site([StudyPost("hateful-1", "<b>the zorp</b>", "a parent", "a thread")], arms=arms, phases=1)
    annotators = [here.enrol() for _ in arms]
    for annotator in annotators:
        assert annotator.do_phase() == ["<b>the zorp</b>"]
    records = read_records(here.study)
    pages = {p.arm: "".join(a.seen) for p, a in zip(records.people.values(), annotators, strict=True)}
    assert {arm: ("<mark" in page, DEFINITION in page) for arm, page in pages.items()} == {
        "plain": (False, False),
        "underline": (True, False),
        "definitions": (True, True),
        "dictionary": (True, True),
    }
    assert all("a parent" in page and "a thread" in page and "hateful-1" not in page for page in pages.values())
    shown = {answer.treatment: [len(each["senses"]) for each in answer.shown] for answer in records.answers}
    assert shown == {"plain": [], "underline": [0], "definitions": [1], "dictionary": [1]}


def test_the_dictionary_looks_the_same_whatever_the_ranker_decides(draft):
    texts = ["The mechanic says the truck needs a new tranny and a clutch.", "I hate every disgusting tranny freak"]
    folder = draft([StudyPost(str(n), text) for n, text in enumerate(texts)], arms=["plain", "dictionary"])
    starter = Workspace(folder.workspace.root.with_name("starter"))
    starter.create()
    (folder.workspace.root / "studies").rename(starter.root / "studies")
    with open_study(StudyFolder(starter, "s")) as study:
        frozen = [study.frozen(number) for number in range(2)]
    assert ["tranny" in [mention.text for mention in each.ranked] for each in frozen] == [False, True]
    one, other = ({gloss.term: gloss for gloss in view(each, "dictionary").glosses}["tranny"] for each in frozen)
    definitions = [sense.definition.casefold() for sense in one.senses]
    assert one == other and len(definitions) > 1 and definitions == sorted(definitions)


def test_a_prolific_id_opens_nobodys_pages(site):
    here = site()
    owner = here.enrol(prolific_id="5f3a")
    assert owner.client.get(here.entrance("target", "5f3a")).location == owner.link
    other, url = here.client(), here.entrance("target", "5F3A")
    replies = [other.get(url), other.post(url, data={"token": people.new_token()}), other.get("/study/s/me/5f3a")]
    assert [reply.status_code for reply in replies] == [200, 400, 404]
    assert not any(owner.link in reply.text or "Set-Cookie" in reply.headers for reply in replies)
    assert owner.client.get(here.entrance("target", "77bb")).status_code == 200
    renewed = people.renew_link(here.study, "5f3a")
    assert [other.get(link).status_code for link in (owner.link, f"/study/s/me/{renewed}")] == [404, 200]


def test_the_way_in_needs_its_key_and_a_real_id(site):
    here = site(prolific_only=True)
    urls = ["/study/s/join/é", "/study/other/join/x", here.entrance(), here.entrance("", "{{%PROLIFIC_PID%}}")]
    replies = [here.client().get(url) for url in urls]
    assert [(reply.status_code, reply.mimetype) for reply in replies] == [
        (s, "text/html") for s in (404, 404, 400, 400)
    ]
    assert all(here.client().get(f"/study/{file}").status_code == 200 for file in ("site.css", "post.css", "study.js"))


def test_a_form_sent_twice_counts_once_and_the_first_answer_stands(site):
    here = site()
    token = people.new_token()
    assert len({here.client().post(here.entrance(), data={"token": token}).location for _ in range(2)}) == 1
    annotator = here.enrol()
    annotator.send("start")
    for step, label in (("1-1", "hate"), ("1-1", "neither"), ("1-3", "neither"), ("2-2", "neither")):
        reply = annotator.send("answer", {"step": step, "q:class": label})
    assert "first answer stands" in annotator.client.get(reply.location).text
    records = read_records(here.study)
    assert (len(records.people), [answer.values for answer in records.answers]) == (2, [{"class": "hate"}])


def test_an_incomplete_form_keeps_what_was_filled_in(site):
    here = site([StudyPost("1", "😀 those glim folk, again")], "gender-sexuality")
    annotator = here.enrol()
    annotator.send("start")
    form = {"q:gender": "men", "q:gender-words": ["2", "3"], "q:sexuality-doubt": "moot", "q:comment": "<i>\0"}
    refused = annotator.send("answer", form)
    assert refused.status_code == 422 and 'value="men" checked' in refused.text and "&lt;i&gt;" in refused.text
    assert not read_records(here.study).answers
    annotator.send("answer", form | {"q:sexuality": "not-referring", "q:hate": "no", "q:hate-targeting": "no"})
    (answer,) = read_records(here.study).answers
    assert answer.values["gender-words"] == [{"start": 8, "end": 17, "text": "glim folk"}]
    assert "sexuality-doubt" not in answer.values


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("don't z*rp, 👩🏽‍🚒!", ["don't", "z*rp", "👩🏽‍🚒"]),
        ("你好 ok", ["你", "好", "ok"]),
        ("हिन्दी …", ["हिन्दी"]),
        ("?!", ["?!"]),
    ],
)
def test_any_script_can_be_marked(text, expected):
    assert [spans(text, [word])[0]["text"] for word in words(text)] == expected


def test_an_abandoned_place_goes_to_a_newcomer_but_a_break_holds_it(site, later):
    here = site(design="paper")
    first = here.enrol()
    first.send("start")
    first.send("answer", {"q:class": "hate"})
    first.send("pause")
    later(2)
    second = here.enrol()
    assert "study is full" in second.page and "zorp" not in first.page
    first.send("start")
    assert first.step == "1-2"
    later(2)
    second.send("enrol")
    assert len(second.do_phase()) == 3 and "gone to someone else" in first.page
    records = read_records(here.study)
    assert Counter(map(records.status, records.answers)) == {"counted": 3, "replaced": 1}
    assert status(here.study).progress[0].answers == 3


def test_a_skipped_post_does_not_return_and_is_made_up_for(site):
    here = site(design="paper")
    annotator = here.enrol()
    annotator.do_phase(lambda post: None if post.startswith("Post 1") else "hate")
    assert len(annotator.do_phase()) == 2
    assert [here.manage("/top-up", "POST").json for _ in range(2)] == [{"target": 1}, {}]
    cover = here.enrol()
    assert cover.do_phase() == cover.do_phase() == ["Post 1: the zorp is back"]
    assert [(each.answers, each.posts_at_quota) for each in status(here.study).progress[:2]] == [(3, 3), (3, 3)]


def test_disputed_posts_get_more_answers_for_labels_only(site):
    here = site(design="paper", phases=1, assignment={"disputed_extra": 1})
    here.enrol().do_phase()
    here.enrol("other").do_phase(lambda post: "neither" if post.startswith("Post 2") else "hate")
    assert [here.manage("/top-up", "POST").json for _ in range(2)] == [{"target": 1, "other": 1}, {}]
    assert here.enrol().do_phase() == ["Post 2: the zorp is back"]
    assert here.manage("/report").json["design"]["answers"] == 6
    assert "id2,1,class,3,hate" in here.manage("/export?table=labels").text


def test_rules_and_every_pass_mark_must_be_met(site):
    question = {"text": "Is it?", "options": ["a", "b"], "accept": ["a"]}
    here = site(screening=[{"skill": "reading", "pass_mark": 1, "questions": [question, question]}])
    forms = [("No", "a", "a"), ("Yes", "b", "b"), ("Yes", "b", "a")]
    for form in forms:
        annotator = here.consent("")
        assert annotator.send("enrol", {"rule-0": "Yes"}).status_code == 422
        annotator.send("enrol", dict(zip(("rule-0", "test-0-0", "test-0-1"), form, strict=True), group="other"))
    assert [(person.state, person.group, person.scores) for person in read_records(here.study).people.values()] == [
        ("ineligible", None, {"reading": 2}),
        ("ineligible", None, {"reading": 0}),
        ("ready", "other", {"reading": 1}),
    ]


def test_two_failed_attention_checks_exclude_and_free_the_place(site):
    here = site(design="paper", phases=1, attention=CHECKS)
    careless = here.enrol()
    careless.do_phase()
    assert here.study.design.codes.excluded in careless.page
    slipped = here.enrol()
    assert len(slipped.do_phase(lambda post: "neither" if post.startswith("Check 1") else "hate")) == 5
    assert here.study.design.codes.completed[0] in slipped.page
    assert len(list(read_records(here.study).having("counted"))) == 3


def test_gold_stays_out_of_agreement_and_gives_trust_that_weighs_votes(site):
    gold = [{"post": f"id{number}", "answers": {"class": "hate"}} for number in range(3)]
    here = site(5, design="paper", phases=1, gold=gold, quality={"weigh_votes": True})
    right, wrong = here.enrol(), here.enrol("other")
    right.do_phase()
    wrong.do_phase(lambda post: "neither")
    assert ["Trusted" in each.page for each in (right, wrong)] == [True, False]
    assert here.manage("/report").json["design"]["posts"] == 2
    assert re.findall(r'"hate":([\d.]+)', here.manage("/export?table=labels&format=jsonl").text) == ["0.8", "0.8"]


def test_low_trust_excludes_at_the_end_of_the_first_phase(site):
    here = site(gold=CHECKS, quality={"least_trust": 0.5})
    annotator = here.enrol()
    assert len(annotator.do_phase()) == 5 and here.study.design.codes.excluded in annotator.page


def test_a_closed_study_takes_nothing_but_a_withdrawal(site):
    here = site()
    annotator = here.enrol()
    annotator.send("start")
    here.study.set_closed(True)
    annotator.send("answer", {"step": "1-1", "q:class": "hate"})
    assert "is closed" in annotator.page and not read_records(here.study).answers
    assert here.client().post(here.entrance(), data={"token": people.new_token()}).status_code == 400
    assert "You have withdrawn" in annotator.client.post(f"{annotator.link}/withdraw").text
