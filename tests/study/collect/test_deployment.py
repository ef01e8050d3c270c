"""docs/deploy.md as written: nginx in front of two servers that share a workspace and PostgreSQL."""

import os
import re
import shutil
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
from sqlalchemy import select

from study.collect import database
from study.collect.store import open_study
from study.collect.tables import answers, people, places, settings
from tests.api.conftest import serving
from tests.conftest_servers import running
from workspace.tokens import ensure_tokens

pytestmark = pytest.mark.real

MANUAL = Path(__file__).parents[3] / "docs/deploy.md"
CHOICES = ("hate", "offensive", "neither")


def configuration(folder, port, servers):
    """The manual's, with only its ports and folders changed."""
    (text,) = re.findall(r"```nginx\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.S)
    addresses = {f"127.0.0.1:800{n}": each.url.removeprefix("http://") for n, each in enumerate(servers, 1)}
    addresses["127.0.0.1:8080"] = f"127.0.0.1:{port}"
    text = re.sub(r"127\.0\.0\.1:\d+", lambda found: addresses[found[0]], text)
    temporary = "".join(f"{kind}_temp_path temp;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    return re.sub(r"/run/|/var/log/nginx/", f"{folder}/", text).replace("http {", f"http {{ {temporary}")


@pytest.fixture
def deployed(need, postgres, draft, free_port, tmp_path):
    nginx = need(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "Debian's nginx-light")
    port, folder = free_port(), tmp_path / "nginx"
    origin = f"http://127.0.0.1:{port}"
    with ExitStack() as stack:
        study = stack.enter_context(open_study(draft(8, quota=2), postgres.url))
        workspace, options = study.folder.workspace, ("--public-url", f"{origin}/glossator")
        servers = [stack.enter_context(serving(workspace, *options, start_new_session=True)) for _ in range(2)]
        folder.mkdir()
        (folder / "nginx.conf").write_text(configuration(folder, port, servers))
        command = [nginx, "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; master_process off;"]
        stack.enter_context(running(command, port, folder))
        yield SimpleNamespace(study=study, servers=servers, origin=origin, folder=folder, workspace=workspace)


def visitor():
    session = requests.Session()
    session.trust_env = False
    return session


def take_part(entrance, origin, after_each_answer):
    """As a browser that never tries again. Returns their link, and what they chose for each phase and post."""
    with visitor() as browser:

        def send(page, **form):
            reply = browser.post(page.url, data=form, headers={"Origin": origin, "Referer": page.url}, timeout=60)
            assert reply.status_code == 200, reply.text
            return reply

        page, chosen = browser.get(entrance, timeout=60), {}
        page = send(page, token=re.search(r'name="token" value="(.*?)"', page.text)[1])
        link, page = page.url, send(page, action="enrol", **{"rule-0": "Yes"})
        for phase in (1, 2):
            page = send(page, action="start")
            while step := re.search(r'name="step" value="(.*?)"', page.text):
                key = phase, int(re.search(r"Post (\d+):", page.text)[1])
                assert key not in chosen
                chosen[key] = CHOICES[(sum(key) + ord(link[-1])) % 3]
                page = send(page, action="answer", step=step[1], **{"q:class": chosen[key]})
                after_each_answer()
        return link, chosen


def test_two_servers_share_a_graph_and_a_study_and_one_may_die(deployed, run):
    study, base = deployed.study, f"{deployed.origin}/glossator"
    tokens, client = ensure_tokens(deployed.workspace), visitor()

    assert client.get(f"{base}/health").json()["status"] == "ok"
    assert client.get(f"{base}/v1/terms").status_code == 401
    # A refusal that leaves a large body unread must not look like a server's failure.
    assert {client.post(f"{base}/v1/enrich", data=b" " * 15_000_000).status_code for _ in range(8)} == {401}
    client.auth = tokens.admin, tokens.admin
    assert client.post(f"{base}/v1/enrich", data=b'{"text": "a"}'.ljust(16_000_000)).status_code == 200
    assert client.post(f"{base}/v1/enrich", data=b" " * 16_000_001).status_code == 413
    assert client.get(f"{base}/v1/terms?limit=1").json()["next"].startswith("/glossator/v1/terms?")

    run("curate", "prune", "glim", workspace=deployed.workspace)
    time.sleep(0.3)
    for server in deployed.servers:
        assert [term["term"] for term in server.get("/v1/terms", auth=client.auth).json()["terms"]] == ["zorp"]

    with study.database.read() as connection:
        planned = connection.execute(select(places)).all()
    crowd = [place.group for place in planned] + ["target", "other"] * 2  # four too many
    total, given = sum(2 * len(place.posts) for place in planned), threading.Semaphore(0)
    with ThreadPoolExecutor(len(crowd)) as pool:
        entrances = [f"{base}/study/s/join/{study.join_key(group)}" for group in crowd]
        visits = [pool.submit(take_part, entrance, deployed.origin, given.release) for entrance in entrances]
        assert all(given.acquire(timeout=60) for _ in range(total // 4))
        os.killpg(deployed.servers[0].process.pid, signal.SIGSTOP)  # so that it dies with requests in hand
        time.sleep(0.5)
        os.killpg(deployed.servers[0].process.pid, signal.SIGKILL)
    sent = dict(visit.result() for visit in visits)

    with study.database.read() as connection:
        everyone, saved = connection.execute(select(people)).all(), connection.execute(select(answers)).all()
    assert Counter(person.state for person in everyone) == {"done": len(planned), "full": 4}
    assert len(saved) == total
    by_person = [{(a.phase, a.post): a.values["class"] for a in saved if a.person == p.number} for p in everyone]
    assert sorted(sorted(each.items()) for each in by_person) == sorted(sorted(each.items()) for each in sent.values())
    cells = {person.number: (person.group, person.arm) for person in everyone}
    assert set(Counter((cells[each.person], each.phase, each.post) for each in saved).values()) == {2}  # the quota
    assert client.get(f"{base}/v1/studies/s").status_code == 200

    assert re.search(r"study (200|303) .* 502, (200|303)", (deployed.folder / "glossator.log").read_text())
    logs = "".join(path.read_text() for path in [*deployed.folder.glob("*.log"), *(s.log for s in deployed.servers)])
    secrets = [tokens.admin, *(url.rpartition("/")[2] for url in (*sent, *entrances))]
    assert [secret for secret in secrets if secret in logs] == []


def test_a_server_that_freezes_in_a_step_does_not_keep_its_locks(postgres, draft, monkeypatch):
    monkeypatch.setattr(database, "_SILENT_SECONDS", 1)
    lock = select(settings.c.id).with_for_update()
    with open_study(draft(), postgres.url) as study, ThreadPoolExecutor(1) as other_server:

        def freeze(connection):
            connection.execute(lock)
            assert other_server.submit(study.database.transact, lambda other: other.scalar(lock)).result(30) == 1

        with pytest.raises(database.UnavailableError):
            study.database.transact(freeze)
        assert study.database.transact(lambda connection: connection.scalar(lock)) == 1
