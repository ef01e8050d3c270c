import json

import pytest

from kg.base import read_base
from workspace.folder import Workspace


@pytest.mark.real
def test_init_builds_from_three_servers_and_resumes(data, mediawiki, virtuoso, scripted, run, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    command = ["init", "--gsso", f"{scripted.url}/gsso.owl", "--wiktionary", mediawiki.url, "--dbpedia", virtuoso.url]
    scripted.answer = lambda request: (404, {}, b"")
    failed = run(*command, workspace=workspace, check=False)
    assert failed.returncode == 1 and "404" in failed.stderr.splitlines()[-1]

    scripted.answer = lambda request: (200, {}, (data / "gsso/gsso-2.0.11.excerpt.owl").read_bytes())
    run(*command, workspace=workspace)
    summary = run("kg", "info", "--format", "json", workspace=workspace).stdout
    contents = read_base(next(workspace.snapshots.glob("[0-9a-f]" * 12))).contents
    assert {credit.name for credit in contents.credits} == {"gsso", "wiktionary", "dbpedia", "starter"}
    (zorp,) = (entry for entry in contents.entries if entry.term == "zorp")
    slurs = {(sense.source, sense.license) for sense in zorp.senses if "slur" in sense.labels}
    assert slurs == {("wiktionary", "CC-BY-SA-4.0"), ("dbpedia", "CC-BY-SA-3.0")}

    scripted.requests.clear()
    run("kg", "build", workspace=workspace)
    assert json.loads(run("kg", "info", "--format", "json", workspace=workspace).stdout) == json.loads(summary)
    assert not scripted.requests
