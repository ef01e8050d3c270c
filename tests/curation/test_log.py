"""The log under merges, damage, crowds and kills, and the snapshots that it names."""

import json
import random
import shutil
import subprocess
import sys
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curation import changes
from curation.curator import Curator
from curation.finding import find_term
from kg.decisions.log import as_lines, log_file, parse_log, read_log, sign
from kg.snapshot import lay_over, open_snapshot, pin, stamp
from ontology.decisions import Change
from tests.api.conftest import serving
from workspace.errors import GlossatorError
from workspace.folder import Workspace

# A line as the first release wrote it. Every later release must read it, and must not change its hash.
FORMAT_1 = (
    b'{"action": "add", "term": "zorp", "lang": "en", "meaning": {"definition": "A hat.", "forms": [["zawrp", "kept"]]}'
    b', "author": "curator-1", "time": "2026-01-01T00:00:00Z", "id": "0123456789ab", "order": 1, "format": 1}\n'
)
WRITER = """
import sys
from kg.decisions.log import append
from ontology.decisions import Change
from workspace.folder import Workspace
for number in range(int(sys.argv[2])):
    batch = [Change("dismiss", f"{sys.argv[1]} {number} {place}", "en") for place in range(3)]
    append(Workspace.locate(), sys.argv[1], lambda log: batch)
    print(number, flush=True)
"""


def terms(snapshot):
    return {entry.term for entry in snapshot.entries.values()}


@pytest.fixture
def git(workspace, need):
    need(shutil.which("git"), "git")

    def command(*args):
        subprocess.run(["git", *args], cwd=workspace.root, check=True, capture_output=True)

    command("init", "-b", "main")
    command("config", "user.name", "curator-2")
    command("config", "user.email", "curator@example.org")
    command("add", ".")
    command("commit", "-m", "start")
    return command


def test_the_first_format_reads_and_writes_unchanged():
    (decision,), damage = parse_log(FORMAT_1)
    assert not damage and as_lines([decision]) == FORMAT_1


def test_the_author_is_gits_user_by_default(workspace, git):
    assert Curator(workspace).decide([Change("dismiss", "hat", "en")])[0].author == "curator-2"


def test_branches_merge_in_git_and_every_snapshot_stays_reachable(workspace, curate, git):
    seen = {}

    def look():
        snapshot = open_snapshot(workspace)
        seen[snapshot.id] = terms(snapshot)

    def prune(branch, term):
        git("checkout", branch)
        curate("prune", term)
        look()
        git("add", ".")
        git("commit", "-m", term)

    look()
    git("branch", "other")
    for branch, term in (("main", "zorp"), ("other", "snarg"), ("main", "glym"), ("other", "diego")):
        prune(branch, term)
    git("checkout", "main")
    git("merge", "other", "-m", "merge")
    look()
    prune("other", "table")
    git("checkout", "main")
    git("merge", "other", "-m", "merge again")
    prune("main", "blorf")
    assert read_log(workspace).damage == ()
    assert terms(open_snapshot(workspace)).isdisjoint({"zorp", "snarg", "glym", "diego", "table", "blorf"})
    assert len(seen) == 8 and {id: terms(open_snapshot(workspace, id)) for id in seen} == seen


def test_a_pinned_snapshot_outlives_the_log(workspace, curate):
    curate("prune", "zorp")
    snapshot = open_snapshot(workspace)
    pin(workspace, snapshot)
    log_file(workspace).unlink()
    assert open_snapshot(workspace, snapshot.id).entries == snapshot.entries


def test_a_later_decision_wins_though_the_clock_went_back(workspace, curate, shown, monkeypatch):
    curate("prune", "glym")
    monkeypatch.setattr(time, "time_ns", lambda: 0)
    curate("keep", "glym")
    assert shown("glym")


def test_damage_is_reported_and_the_rest_applies(workspace, curate, run):
    curate("prune", "zorp", "glym", "snarg")
    first, second, third = log_file(workspace).read_bytes().splitlines()
    newer = FORMAT_1.replace(b'"format": 1', b'"format": 2').strip()
    lines = [
        b"\xef\xbb\xbf<<<<<<< HEAD",
        first,
        b"=======",
        second,
        first,
        b">>>>>>> x",
        b"",
        b"\xff",
        newer,
        third[:40],
    ]
    log_file(workspace).write_bytes(b"\r\n".join(lines))
    curate("prune", "diego")
    assert {"zorp", "glym", "snarg", "diego"} & terms(open_snapshot(workspace)) == {"snarg"}
    checked = run("curate", "check", check=False)
    assert checked.returncode == 1 and "6 problems" in checked.stderr
    assert "line 3: a git conflict marker" in checked.stdout and "line 9: it has format 2" in checked.stdout
    assert "decisions.jsonl, line 1" in run("enrich", "--text", "zorp").stderr


def test_writers_at_once_and_a_kill_lose_nothing(workspace):
    def writer(name, batches):
        return subprocess.Popen([sys.executable, "-c", WRITER, name, str(batches)], stdout=subprocess.PIPE)

    with writer("a", 15) as a, writer("b", 15) as b, writer("killed", 10**6) as killed:
        for _ in range(8):
            killed.stdout.readline()
        killed.kill()
        acknowledged = 8 + len(killed.stdout.readlines())
        assert a.wait() == b.wait() == 0
    decisions, damage = read_log(workspace)
    counts = [sum(decision.author == name for decision in decisions) for name in ("a", "b", "killed")]
    assert not damage and counts[:2] == [45, 45] and counts[2] in (3 * acknowledged, 3 * acknowledged + 3)


def test_undo_takes_back_ones_own_last_command_and_can_be_undone(workspace, curate):
    everything = terms(open_snapshot(workspace))
    curate("prune", "zorp", "glym")
    curate("prune", "snarg", "--author", "curator-2")
    curate("undo")
    assert everything - terms(open_snapshot(workspace)) == {"snarg"}
    curate("undo", json.loads(curate("log", "--format", "jsonl").out.splitlines()[-1])["id"][:6])
    assert everything - terms(open_snapshot(workspace)) == {"zorp", "glym", "snarg"}


def test_diff_lists_terms_and_posts_and_restore_goes_both_ways(workspace, curate, posts, update_words):
    curate("prune", "zorp")
    old = open_snapshot(workspace)
    curate("undo")
    curate("prune", "glym")
    update_words(plonk=[("A bore.", "derogatory")])
    new = open_snapshot(workspace)
    path = posts(["a glym", "a blorf", "a z0rp"])
    found = [json.loads(line) for line in curate("diff", old.id, "--posts", path, "--format", "jsonl").out.splitlines()]
    assert [each.get("id") or (each["term"], each["change"]) for each in found] == [
        *(("glym", "removed"), ("plonk", "added"), ("zorp", "added"), "p1", "p3")
    ]
    assert "  - glym (define)" in curate("diff", old.id, "--posts", path).out
    assert f"* {new.id}" in curate("snapshots").out
    curate("restore", old.id)
    assert open_snapshot(workspace).entries == old.entries
    curate("restore", new.id)
    assert open_snapshot(workspace).entries == new.entries


def test_the_unbuilt_starter_is_a_snapshot_to_go_back_to(tmp_path, curate, run):
    workspace = Workspace(tmp_path / "workspace")
    curate("prune", "incel")
    old = open_snapshot(workspace)
    (tmp_path / "own.csv").write_text("term\nzorp\n")
    run("kg", "add", "lexicon", tmp_path / "own.csv")
    run("kg", "remove", "starter")
    run("kg", "build")
    curate("restore", old.id)
    assert open_snapshot(workspace).id == old.id


def test_a_running_server_follows_a_decision(workspace, curate):
    def mentions(**pinned):
        return server.post("/v1/enrich", json={"text": "a glym", **pinned}).json()["mentions"]

    before, old = stamp(workspace), open_snapshot(workspace).id
    with serving(workspace) as server:
        assert mentions()
        curate("prune", "glym")
        assert stamp(workspace) != before
        deadline = time.monotonic() + 30
        while mentions():
            assert time.monotonic() < deadline
            time.sleep(0.1)
        assert mentions(snapshot=old)


def some_change(seen, kind, first, second):
    names = ["zorp", "glim", "glym", "blorf", "snarg"]
    draft, other = (find_term(seen, names[place]) for place in (first, second))
    senses = draft.meanings()[second % len(draft.meanings())]
    return [
        lambda: changes.about("prune", draft),
        lambda: changes.about("prune", draft, senses),
        lambda: changes.about("keep", draft),
        lambda: changes.about("keep", draft, senses, always=True),
        lambda: changes.define(draft, senses, f"Meaning {second}."),
        lambda: changes.label(draft, senses, ["slur"], None),
        lambda: changes.merge(draft, other),
        lambda: changes.merge_senses(draft, draft.meanings()),
        lambda: changes.override("a word", 2, 6, draft, senses),
        lambda: changes.add(seen, names[first], "en", changes.meaning(f"Meaning {second}."))[0],
    ][kind]()


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 4), st.integers(0, 4)), max_size=12), st.integers())
def test_any_decisions_give_a_sound_graph_whatever_the_order_of_lines(template, steps, seed):
    snapshot = bare = open_snapshot(Workspace(template / "workspace"))
    for kind, first, second in steps:
        # Half are made without seeing the others, as on another branch.
        seen = snapshot if second % 2 else bare
        try:
            change = some_change(seen, kind, first, second)
        except GlossatorError:
            continue
        snapshot = lay_over(bare.base, [*snapshot.decisions, *sign([change], "curator-1", snapshot.decisions)])
    for entry in snapshot.entries.values():
        leaders = {sense.id for sense in entry.senses if not sense.same_as}
        assert leaders and all(sense.same_as in ("", *leaders) for sense in entry.senses)
    for override in (each for overrides in snapshot.curated.overrides.values() for each in overrides):
        assert override.sense in {sense.id for sense in snapshot.entries[override.entry].senses}
    lines = as_lines(snapshot.decisions).splitlines() * 2
    random.Random(seed).shuffle(lines)
    again = lay_over(bare.base, parse_log(b"\n".join(lines)).decisions)
    assert (again.id, again.entries) == (snapshot.id, snapshot.entries)
    if ids := tuple(decision.id for decision in snapshot.decisions):
        undo = sign([Change("undo", undoes=ids)], "curator-1", snapshot.decisions)
        assert lay_over(bare.base, [*snapshot.decisions, *undo]).entries == bare.entries
