"""Two people label our tasks in a real Label Studio, without definitions and then with them."""

import json
import os
import re
import secrets
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests

from api.app import create_app
from ontology.questionnaire import shipped
from tests.conftest_servers import running

pytestmark = pytest.mark.real

OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "FEATURE_FLAGS_OFFLINE": "true",
}
PASSWORD = secrets.token_hex(12)


@pytest.fixture(scope="module")
def studio(tools, free_port, tmp_path_factory):
    folder, port, token = tmp_path_factory.mktemp("label-studio"), free_port(), secrets.token_hex(20)
    command = [tools / "label-studio/bin/label-studio", "start", "--no-browser", "--internal-host", "127.0.0.1"]
    command += ["--port", str(port), "--username", "ann@example.org", "--password", PASSWORD]
    command += ["--user-token", token, "--enable-legacy-api-token"]
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "LABEL_STUDIO_BASE_DATA_DIR": str(folder), **OFFLINE}
    url = f"http://127.0.0.1:{port}"
    with running(command, port, folder, env, patience=900), requests.Session() as session:
        session.trust_env = False

        def call(method, path, **sent):
            headers = {"Authorization": f"Token {token}"}
            reply = session.request(method, f"{url}/api/{path}", headers=headers, timeout=300, **sent)
            assert reply.ok, reply.text
            return reply.json()

        def project(config, tasks):
            settings = {"title": "Zorps", "label_config": config, "maximum_annotations": 3}
            id = call("POST", "projects", json=settings)["id"]
            call("POST", f"projects/{id}/import", files={"file": ("tasks.json", tasks)})
            return id

        yield SimpleNamespace(url=url, call=call, project=project)


def enter(visit, address, name):
    page = visit(address)
    page.fill("#email", f"{name}@example.org")
    page.fill("#password", PASSWORD)
    if page.locator("#how_find_us").count():
        page.select_option("#how_find_us", index=1)
    page.press("#password", "Enter")
    page.wait_for_url(lambda url: "/user/" not in url)
    return page


def open_next(page, studio, project):
    """The text of the task that Label Studio gives this person next."""
    page.goto(f"{studio.url}/projects/{project}/data?labeling=1")
    page.wait_for_selector(".post .lsf-richtext__line")
    page.get_by_test_id("bottombar-submit-button").wait_for()
    return page.inner_text(".post")


def underlined(page, count):
    page.wait_for_function(
        "count => new Set([...document.querySelectorAll('.htx-highlight')].map(e => e.classList[1])).size >= count",
        arg=count,
    )
    regions = {}  # one that crosses a line is drawn in parts
    for part in page.locator(".htx-highlight").all():
        regions.setdefault(part.evaluate("e => e.classList[1]"), []).append(part.text_content())
        assert "underline" in part.evaluate("e => getComputedStyle(e).textDecorationLine")
    return [" ".join(parts) for parts in regions.values()]


def submit(page, button):
    with page.expect_response(lambda reply: reply.request.method == "POST" and "/annotations" in reply.url) as saved:
        page.get_by_test_id(f"bottombar-{button}-button").click()
    assert saved.value.ok


def label(page, name, phase, project, studio, study):
    left = dict(zip(study.posts, study.rude[phase][name], strict=True))
    while left:
        first_word = open_next(page, studio, project).split()[0]
        (post,) = (post for post in left if study.posts[post][0].split()[0] == first_word)
        count = len(study.posts[post][1]) if phase == "after" else 0
        study.check_page(page, post, phase, underlined(page, count))
        if left.pop(post):
            page.get_by_text("It's rude").click()
            page.get_by_text("Calls names").click()
        else:
            page.get_by_text("Polite").click()
        page.locator(".lsf-label", has_text="place").click()
        study.select(page, page.locator(".post"), post)
        underlined(page, count + 1)
        submit(page, "submit")


def test_a_before_and_after_study(studio, study, visit, tmp_path):
    invitation = studio.url + studio.call("GET", "invite")["invite_url"]
    pages = {"ann": enter(visit, f"{studio.url}/user/login/", "ann"), "bob": enter(visit, invitation, "bob")}
    passer_by = enter(visit, invitation, "cat")
    exports = []
    for phase in study.rude:
        study.write("label-studio", phase, folder := tmp_path / f"{phase}-tasks")
        project = studio.project((folder / "config.xml").read_text("utf-8"), (folder / "tasks.json").read_bytes())
        open_next(passer_by, studio, project)
        passer_by.get_by_text("Polite").click()
        submit(passer_by, "skip")
        passer_by.goto("about:blank")
        for name, page in pages.items():
            label(page, name, phase, project, studio, study)
        exported = studio.call("GET", f"projects/{project}/export?exportType=JSON")
        annotations = [annotation for task in exported for annotation in task["annotations"]]
        origins = {result["origin"] for annotation in annotations for result in annotation["result"]}
        assert sum(annotation["was_cancelled"] for annotation in annotations) == 1
        assert ("prediction" in origins) == (phase == "after")
        exports.append(tmp_path / f"{phase}.json")
        exports[-1].write_text(json.dumps(exported))
    study.check_marks(exports)
    study.check_report(*exports, "--phase", ":file")


def test_it_shows_what_the_ml_backend_predicts(studio, study, visit):
    """Label Studio does not call a backend on loopback, so this carries the request and its reply."""
    manual = (Path(__file__).parents[2] / "docs/labelling-tools.md").read_text(encoding="utf-8")
    config = re.search(r"```xml\n(.*?)```", manual, re.DOTALL)[1]
    text, words = study.posts["1269431928295391232"]
    task = {"data": {"text": text}}
    backend = create_app(study.workspace).test_client()
    predictions = backend.post("/label-studio/predict", json={"tasks": [task], "label_config": config}).json["results"]
    project = studio.project(config, json.dumps([task | {"predictions": predictions}]))
    page = enter(visit, f"{studio.url}/user/login/", "ann")
    open_next(page, studio, project)
    assert [each.split() for each in underlined(page, 2)] == [each.split() for each in words]
    page.get_by_text("zorp: (slur) An invented insult for a visitor from space. [lexicon").first.wait_for()


@pytest.mark.parametrize("name", shipped())
def test_it_accepts_each_shipped_questionnaire(studio, visit, run, zorp, tmp_path, name):
    run("enrich", "--text", "zorp", "--format", "label-studio", "--questionnaire", name, "-o", tmp_path, workspace=zorp)
    project = studio.project((tmp_path / "config.xml").read_text("utf-8"), (tmp_path / "tasks.json").read_bytes())
    if name == "hate-targets":  # where required questions hide behind one another
        page = enter(visit, f"{studio.url}/user/login/", "ann")
        open_next(page, studio, project)
        for answer in ("yes", "Threatens violence", "A group"):
            page.locator(".ant-radio-wrapper, .ant-checkbox-wrapper", has_text=answer).first.click()
        page.get_by_text("On what grounds").wait_for()
        page.locator("input[name='No']").click()
        page.get_by_text("On what grounds").wait_for(state="hidden")
        submit(page, "submit")
