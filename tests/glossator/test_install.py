"""The package as a user gets it, run from outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.real

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
COMPONENT = """import spacy
nlp = spacy.blank("en")
nlp.add_pipe("glossator")
doc = nlp("an incel")
print(doc.spans["glossator"])
"""


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_a_fresh_install_runs_the_main_job(route, need, tmp_path):
    need(
        os.environ.get("GLOSSATOR_REQUIRE_REAL") and shutil.which("git"), "a package index: set GLOSSATOR_REQUIRE_REAL"
    )
    wanted = f"git+{ROOT.as_uri()}"
    if route == "wheel":
        subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
        [wanted] = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    programs = tmp_path / "venv/bin"
    subprocess.run([*PIP, "--python", programs / "python", "install", "--no-compile", wanted], check=True)

    def output(program, *args):
        return subprocess.run(
            [programs / program, *args], cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    assert json.loads(output("glossator", "enrich", "--text", "an 1ncel"))["mentions"][0]["term"] == "incel"
    assert "<mark" in output("glossator", "enrich", "--text", "an incel", "--format", "html")
    assert "true" in output("glossator", "sparql", 'ASK { ?entry rdfs:label "incel"@en }', "--format", "json")
    assert output("python", "-c", COMPONENT) == "[incel]\n"
