"""Two people label our tasks in a real Potato, without definitions and then with them."""

import pytest

from ontology.questionnaire import shipped
from tests.conftest_servers import must_run, running

pytestmark = pytest.mark.real


def label(page, name, phase, study):
    page.fill("#login-email", name)
    page.keyboard.press("Enter")
    for post, rude in zip(study.posts, study.rude[phase][name], strict=True):
        page.wait_for_selector(f"#instance_id[value='{post}']", state="attached")
        page.wait_for_function("window.spanManager?.fieldStrategies.text_html?.isInitialized")
        page.wait_for_load_state("networkidle")
        text = page.locator(".document-content")
        text.wait_for()
        study.check_page(page, post, phase, text.locator("u").all_text_contents())
        page.check("#rude_yes_radio")
        page.check("#how_name_checkbox")
        if not rude:
            page.check("#rude_no_radio")  # which hides the second question, but keeps its answer
        page.check("#place_place")
        study.select(page, text, post)
        page.wait_for_selector(".span-overlays-field > *", state="attached")
        page.fill("#remark_text_box_text", f"{name} was here")
        page.click("#next-btn")
    page.wait_for_selector("#instance_id", state="detached")


def test_a_before_and_after_study(tools, study, visit, free_port, tmp_path):
    programs = tools / "potato/bin"
    for phase, output, config in (("before", "one", "one/config.yaml"), ("after", "two.jsonl", "two.config.yaml")):
        study.write("potato", phase, tmp_path / output)
        port, config = free_port(), tmp_path / config
        options = ["--host", "127.0.0.1", "--port", str(port), "--require-password", "false"]
        with running([programs / "potato", "start", config.name, *options], port, config.parent, patience=600):
            for name in study.rude[phase]:
                label(visit(f"http://127.0.0.1:{port}/"), name, phase, study)
        for format in ("jsonl", "csv"):
            export = ["-m", "potato.export", "--config", config.name, "--format", format, "--output", tmp_path / phase]
            must_run([programs / "python", *export], cwd=config.parent)
    for format in ("jsonl", "csv"):
        exports = [tmp_path / phase / f"annotations.{format}" for phase in study.rude]
        study.check_marks(exports)
        study.check_report(*exports, "--phase", ":folder", "--posts", study.posts_file)


@pytest.mark.parametrize("name", shipped())
def test_it_accepts_each_shipped_questionnaire(tools, run, zorp, tmp_path, name):
    run("enrich", "--text", "zorp", "--format", "potato", "--questionnaire", name, "-o", tmp_path, workspace=zorp)
    must_run([tools / "potato/bin/potato", "validate", "--strict", "config.yaml"], cwd=tmp_path)
