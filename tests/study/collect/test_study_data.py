import csv
import io
import json
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from glossator import agreement
from study.collect import journey, people
from study.collect.export import TABLES, unknown_words
from study.collect.records import publishable, read_records
from study.collect.simulation import simulate
from study.collect.status import status
from study.collect.store import Study, open_study, simulated_file
from study.collect.tables import metadata
from study.design.folder import StudyPost
from workspace.errors import GlossatorError
from workspace.tokens import ensure_tokens


def rows(reply):
    return list(csv.DictReader(io.StringIO(reply.data.decode("utf-8-sig"))))


def test_96_people_at_once_fill_every_quota_of_the_papers_design(site):
    study = site(240, design="paper", quota=3).study

    def take_part(number):
        token = people.new_token()
        people.join(study, token, ("target", "other")[number % 2])
        journey.enrol(study, token, {"rule-0": ["Yes"]})
        for phase in (1, 2):
            journey.start(study, token)
            for position in range(1, 16):
                journey.answer(study, token, f"{phase}-{position}", {"q:class": ["hate"]})

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(take_part, range(100)))
    records = read_records(study)
    counts = Counter((each.post, each.phase, records.people[each.person].group) for each in records.answers)
    assert Counter(counts.values()) == {3: 240 * 2 * 2}
    assert status(study).people == {"done": 96, "full": 4}


def test_one_answer_sent_from_many_tabs_is_saved_once_beside_refused_steps(site):
    here = site()
    annotator = here.enrol()
    annotator.send("start")
    links = [annotator.link, "/study/s/me/nobody"] * 8
    forms = [{"action": action, "step": "1-1", "q:class": "hate"} for action in ("answer", "start")] * 8
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda link, form: here.client().post(link, data=form), links, forms))
    assert [reply.status_code for reply in replies] == [303, 404] * 8
    assert (len(read_records(here.study).answers), annotator.step) == (1, "1-2")


@pytest.mark.real
def test_killing_the_server_loses_and_doubles_nothing(database_url):
    script = Path(__file__).parents[3] / "benchmarks/study_load.py"
    command = [sys.executable, script, "--annotators", "20", "--pause", "0", "--database", database_url]
    result = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=600).stdout)
    assert [result[name] for name in ("acknowledged", "saved", "lost", "doubled")] == [300, 300, 0, 0]


def test_erasure_leaves_nothing_in_the_databases_files(site, database_url, request, tmp_path):
    here = site(30, "gender-sexuality", "paper")
    (tmp_path / "export.csv").write_text("Participant id,Sex\nleaver77,target\n")
    people.import_groups(here.study, str(tmp_path / "export.csv"), ["Sex"])
    form = {"q:gender": "not-referring", "q:sexuality": "not-referring", "q:hate": "no", "q:hate-targeting": "no"}
    annotators = {id: here.enrol(prolific_id=id) for id in ("stayer77", "leaver77")}
    for id, annotator in annotators.items():
        annotator.send("start")
        for _ in range(10):
            annotator.send("answer", form | {"q:comment": f"{id} says " * 30})
    leaver = annotators["leaver77"]
    assert "Withdraw from" in leaver.client.get(f"{leaver.link}/withdraw").text and leaver.step
    leaver.client.post(f"{leaver.link}/withdraw")
    folder = here.study.folder.root
    if database_url:
        folder = request.getfixturevalue("postgres").data / "base"
        with here.study.database.read() as connection:
            connection.exec_driver_sql("CHECKPOINT")
    # In another process, since closing a SQLite file in this one would drop its locks.
    found = [subprocess.run(["grep", "-rqs", id, folder]).returncode == 0 for id in annotators]
    assert found == [True, False]
    assert leaver.client.get(leaver.link).status_code == 404
    assert (status(here.study).erased, status(here.study).progress[0].open) == (1, 1)


def test_opening_freezes_the_design_and_the_definitions(site, run):
    here = site(design="paper", phases=1)
    folder = here.study.folder
    run("curate", "prune", "zorp", workspace=folder.workspace)
    folder.design_file.write_text("spoilt")
    open_study(folder).database.close()
    annotator = here.enrol()
    annotator.send("start")
    assert "visitor from space" in annotator.page


def test_the_migrations_give_the_tables_and_a_later_format_is_refused(site):
    study = site().study
    with study.database.write() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '99'")
    with pytest.raises(GlossatorError, match=r"format 99.*upgrade"):
        study.database.migrate()


def test_simulated_answers_never_meet_real_ones(site):
    here = site(6, quota=2)
    simulate(here.study.folder).database.close()
    assert here.manage().json["people"] == {} and here.manage("/report").status_code == 400
    assert here.manage("/report?simulated=true").json["simulated"] is True
    assert "Simulated" in here.manage("/report?simulated=true&format=html").text
    assert {row["simulated"] for row in rows(here.manage("/export?simulated=true"))} == {"yes"}
    assert here.manage("/people/1?simulated=true", "DELETE").status_code == 400


def test_a_simulated_file_cannot_stand_in_for_the_real_one(draft):
    folder = draft()
    simulate(folder).database.close()
    shutil.copy(simulated_file(folder), folder.root / "study.sqlite")
    with pytest.raises(GlossatorError, match="holds simulated answers"):
        open_study(folder)


def test_exports_name_nobody_and_give_the_reports_alpha(site):
    posts = [StudyPost(f"=id{number}", f"Post {number}: zorp") for number in range(6)]
    here = site(posts, design="paper", quota=2, smallest_group=2)
    for number in range(4):
        annotator = here.enrol(("target", "other")[number % 2], f"prolific{number}")
        for _ in range(2):
            annotator.do_phase(lambda post, number=number: "hate" if int(post[5]) > number else "neither")
    replies = {table: here.manage(f"/export?table={table}") for table in TABLES}
    assert [table for table, reply in replies.items() if b"prolific0" in reply.data] == ["payments"]
    answers, payments = rows(replies["answers"]), rows(replies["payments"])
    assert answers[0]["post"] == "'=id0" and {row["group"] for row in answers} == {"target", "other"}
    assert answers[0]["annotator"] not in replies["payments"].text and "target" not in replies["payments"].text
    assert [(row["answered"], row["phases_finished"]) for row in payments] == [("12", "2")] * 4
    result, again = here.manage("/report").json, agreement(answers, answer="class", phase="phase", resamples=0)
    assert result["simulated"] is False
    assert result["mean"]["phases"][0]["alpha"] == again["mean"]["phases"][0]["alpha"] > 0
    assert here.manage("/people/prolific0", "DELETE").status_code == 204
    assert {row["group"] for row in rows(here.manage("/export"))} == {""}
    assert here.manage("/report").json["groups"] == []


@pytest.mark.parametrize(
    ("sizes", "named"),
    [((9, 5), "ab"), ((9, 4), ""), ((9, 8, 1), "a"), ((9, 8, 3, 2), "ab"), ((9, 8, 1, 1), "a"), ((), "")],
)
def test_a_small_group_cannot_be_found_by_elimination(sizes, named):
    assert publishable(Counter(dict(zip("abcd", sizes, strict=False))), 5) == set(named)


def test_groups_come_from_a_prolific_export(site, tmp_path):
    groups = [{"id": "target", "quota": 1, "values": ["Bisexual"]}, {"id": "other", "quota": 1, "values": ["Straight"]}]
    here, file = site(groups=groups), tmp_path / "export.csv"
    file.write_text("Participant id;Orientation\nAA;bisexual\nbb;Straight\ncc;CONSENT_REVOKED\n")
    assert people.import_groups(here.study, str(file), ["orientation"]) == (2, 0)
    assert ['name="group"' in here.consent("", id).page for id in ("bb", "cc")] == [False, True]
    here.enrol("", "aa")
    assert read_records(here.study).people[3].group == "target"
    file.write_text("Participant id,Orientation\ndd,Asexual\n")
    with pytest.raises(GlossatorError, match="row 2: no group"):
        people.import_groups(here.study, str(file), ["orientation"])


def test_unknown_words_reach_the_curator(site, run, tmp_path):
    here = site([StudyPost("1", "such a Table for a zorp")], design="paper", phases=1)
    for group in ("target", "other"):
        annotator = here.enrol(group)
        annotator.send("start")
        annotator.send("skip", {"unknown": ["2", "99", "my name"], "wrong": ["zorp", "my name"]})
    assert {(row["flag"], row["word"]) for row in rows(here.manage("/export?table=flags"))} == {
        ("unknown", "Table"),
        ("wrong", "zorp"),
    }
    assert unknown_words(here.study.folder.workspace, pytest.fail) == {"table": 2}
    listed = run("curate", "gaps", here.study.folder.posts_file, workspace=here.study.folder.workspace).stdout
    assert listed.startswith("table (1 post, flagged 2 times)")


def test_managing_needs_the_admin_token(site):
    here = site()
    read = {"Authorization": f"Bearer {ensure_tokens(here.study.folder.workspace).read}"}
    rules = [rule for rule in here.app.url_map.iter_rules() if rule.endpoint.startswith("studies.")]
    replies = [here.app.test_client().open(r.rule, method=min(r.methods - {"OPTIONS"}), headers=read) for r in rules]
    assert [reply.status_code for reply in replies] == [401] * 8
    assert here.manage("x").status_code == 404
    (invitation,) = here.manage("/invitations", "POST", json={"group": "other"}).json
    assert "Content warning" in here.client().get(invitation["path"]).text
    here.client().post(invitation["path"], data={"action": "enrol", "rule-0": "Yes"})
    assert here.manage().json["people"] == {"invited": 1}


@pytest.mark.real
def test_a_databases_password_stays_out_of_git_and_of_errors(draft, postgres):
    folder = draft()
    with pytest.raises(GlossatorError, match="password authentication failed") as refusal:
        open_study(folder, postgres.url.replace("secret", "mistyped"))
    assert "mistyped" not in str(refusal.value)
    (folder.workspace.root / ".gitignore").write_text("")
    open_study(folder, postgres.url).database.close()
    Study.load(folder).database.close()
    git = ["git", "-C", folder.workspace.root]
    subprocess.run([*git, "init", "--quiet"], check=True)
    listed = subprocess.run([*git, "status", "--short", "--untracked-files"], capture_output=True, text=True).stdout
    assert "glossator.toml" in listed and "studies/" not in listed
    assert "secret" not in folder.design_text()


def test_a_study_is_managed_from_the_command_line(draft, run, database_url, tmp_path):
    folder = draft()

    def study(command, *args, **options):
        return run("study", command, "s", *args, workspace=folder.workspace, **options)

    assert (
        study("open", "--database", database_url, "--public-url", "https://example.org/g/").stdout.count(
            "https://example.org/g/study/s/join/"
        )
        == 3
    )
    assert [line.split()[0] for line in study("invite", "--count", 2).stdout.splitlines()] == ["1", "2"]
    assert study("erase", 1, input="n", check=False).returncode
    study("erase", 2, "--yes")
    study("export", "--table", "payments", "-o", tmp_path / "pay.jsonl")
    assert json.loads((tmp_path / "pay.jsonl").read_text())["reference"] == 1
    assert "somewhere else" in study("export", "-o", folder.design_file, check=False).stderr


def test_a_write_that_fails_is_undone(site):
    study = site().study
    with pytest.raises(ZeroDivisionError), study.database.write() as connection:
        connection.exec_driver_sql("UPDATE settings SET erased = 5")
        raise ZeroDivisionError
    with pytest.raises(GlossatorError, match="Nobody has"):
        people.erase(study, who="no\0body")
    assert status(study).erased == 0
