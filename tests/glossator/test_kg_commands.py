import json
import shutil

from workspace.folder import Workspace


def terms(run, text, **options):
    return [mention["term"] for mention in json.loads(run("enrich", "--text", text, **options).stdout)["mentions"]]


def test_with_no_workspace_the_starter_is_used_and_nothing_is_written(run, tmp_path):
    assert terms(run, "what is an incel?") == ["incel"]
    assert "model-written" in run("kg", "info").stdout
    assert list(tmp_path.iterdir()) == []


def test_add_build_and_remove(run, tmp_path):
    for folder, term in (("a", "zorp"), ("b", "glim")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "terms.csv").write_text(f"word,sense\n{term},Invented.\n")
        run("kg", "add", "lexicon", tmp_path / folder / "terms.csv", "--definition-column", "sense", "--label", "slur")
    assert "run `glossator kg build`" in run("enrich", "--text", "zorp", check=False).stderr
    run("kg", "remove", "starter")
    run("kg", "build")
    assert terms(run, "zorp glim incel") == ["zorp", "glim"]
    info = json.loads(run("kg", "info", "--format", "json").stdout)
    assert ([source["name"] for source in info["sources"]], info["stale"]) == (["terms", "terms-2"], False)
    assert "the sources are: terms, terms-2" in run("kg", "remove", "gsso", check=False).stderr


def test_a_failed_build_leaves_the_last_snapshot_in_use(run, make_workspace):
    workspace = make_workspace()
    (workspace.root.parent / "lexicon.csv").write_text("term,labels\nglim,rude\n")
    failed = run("kg", "build", workspace=workspace, check=False)
    assert failed.returncode == 1 and "row 2" in failed.stderr
    assert terms(run, "zorp", workspace=workspace) == ["zorp"]


def test_a_bad_lexicon_is_not_added(run, tmp_path):
    (tmp_path / "terms.csv").write_text("name,note\nzorp,x\n")
    failed = run("kg", "add", "lexicon", tmp_path / "terms.csv", check=False)
    assert failed.returncode == 1 and "--term-column: 'name', 'note'" in failed.stderr
    assert json.loads(run("kg", "info", "--format", "json").stdout)["listed"] == ["starter"]


def test_a_project_folder_can_move_and_builds_the_same_snapshot(run, make_workspace, tmp_path):
    workspace = make_workspace()
    before = run("kg", "info", workspace=workspace).stdout
    moved = shutil.move(workspace.root.parent, tmp_path / "moved")
    shutil.rmtree(moved / "workspace/snapshots")
    assert run("kg", "build", workspace=Workspace(moved / "workspace")).stdout == before
