"""A two-phase study in real Chromium. Screenshots are left in the test's temporary folder."""

import json
import threading

import pytest
from werkzeug.serving import make_server

from api.app import create_app
from study.collect.records import read_records
from study.collect.store import open_study
from study.design.folder import StudyPost
from workspace.tokens import ensure_tokens

pytestmark = pytest.mark.real

POSTS = [
    StudyPost(
        "1", "😀 That zorp next door is such a glim, and she knows it <script>", "Who took my bin?", "Our street"
    ),
    StudyPost("2", "هذا zorp يسكن بجوارنا، وهو لطيف."),
]
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}


@pytest.fixture
def served(draft):
    with open_study(draft(POSTS, "gender-sexuality", "paper", smallest_group=1)) as study:
        server = make_server("127.0.0.1", 0, create_app(study.folder.workspace), threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield study, f"http://127.0.0.1:{server.port}"
        server.shutdown()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).press("Enter")


def answer_by_keyboard(page, scripts):
    page.get_by_label("It does not refer to gender").focus()
    if scripts:
        page.keyboard.press("Space")
        assert not page.get_by_text("Mark the words that refer to gender").is_visible()
    page.get_by_label("Women", exact=True).press("Space")
    words = page.get_by_role("group", name="Mark the words that refer to gender").get_by_role("checkbox")
    words.first.focus()
    is_rtl = words.first.evaluate("box => getComputedStyle(box).direction") == "rtl"
    page.keyboard.press("Tab" if not scripts else "ArrowLeft" if is_rtl else "ArrowRight")
    page.keyboard.press("Space")
    page.get_by_label("It does not refer to sexuality").press("Space")
    for box in page.get_by_role("radio", name="Yes").all():
        box.press("Space")


def test_two_people_finish_two_phases(served, browser, run, tmp_path):
    study, origin = served
    faults = []
    for name, options in {"target": {}, "other": PHONE | {"java_script_enabled": False}}.items():
        with browser.new_context(**options) as context:
            context.set_default_timeout(120_000)
            page = context.new_page()
            page.on("console", lambda message: "422" in message.text or faults.append(message.text))
            page.on("pageerror", faults.append)
            page.on("request", lambda request: request.url.startswith(origin) or faults.append(request.url))

            def look(label, page=page, name=name):
                page.screenshot(path=tmp_path / f"{name}-{label}.png", full_page=True)
                assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

            entrance = f"{origin}/study/s/join/{study.join_key()}?PROLIFIC_PID={name}1&STUDY_ID=2&SESSION_ID=3"
            page.goto(entrance)
            look("consent")
            press(page, "I understand")
            page.get_by_label("Yes").check()
            page.get_by_label(name).check()
            press(page, "Continue")
            look("instructions")
            for phase in (1, 2):
                press(page, "Start")
                press(page, "Take a break")
                page.goto(entrance)
                press(page, "Go on")
                for post in (1, 2):
                    assert ("visitor from space" in page.content()) == (phase == 2)
                    press(page, "Save and go on")
                    assert "Not saved" in page.get_by_role("alert").inner_text()
                    answer_by_keyboard(page, scripts=not options)
                    look(f"phase-{phase}-post-{post}")
                    press(page, "Save and go on")
            look("done")
            code = study.design.codes.completed[1]
            assert page.get_by_role("link", name="Return to Prolific").get_attribute("href").endswith(f"?cc={code}")
    assert faults == []
    given = [(each.values["gender"], each.values["gender-words"][0]["text"]) for each in read_records(study).answers]
    assert sorted(given) == [(["women"], "That")] * 4 + [(["women"], "zorp")] * 4
    result = json.loads(run("study", "report", "s", "--format", "json", workspace=study.folder.workspace).stdout)
    assert (result["simulated"], result["design"]["answers"]) == (False, 8)

    credentials = {"username": "", "password": ensure_tokens(study.folder.workspace).admin}
    with browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        page.goto(f"{origin}/studies/s", timeout=120_000)
        page.screenshot(path=tmp_path / "progress.png")
        assert "2 done" in page.content()
        page.get_by_role("link", name="Read the report").click(timeout=120_000)
        page.wait_for_url("**/report?*", timeout=120_000)
        assert "Agreement report" in page.title()
