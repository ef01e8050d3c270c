"""Studies on both databases, and annotators who use their pages as a browser would."""

import html
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest
import tomlkit

from api.app import create_app
from study.collect.store import open_study
from study.design.create import create, design_text
from study.design.folder import StudyFolder, StudyPost
from workspace.folder import Workspace
from workspace.tokens import ensure_tokens

LEXICON = """term,definition,labels
zorp,An invented insult for a visitor from space.,slur
glim,An invented word for a fool.,derogatory
glim,A small lamp or candle that lights a room.,
"""
PASSWORD = "lamplight-secret"


@pytest.fixture(scope="session")
def postgres(need):
    """Debian's server on a socket in a temporary folder. It refuses to run as root, or from root's own folders."""
    programs = need(sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), "Debian's postgresql")[-1].parent
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(program, *args):
            subprocess.run([programs / program, "-D", "data", *args], cwd=folder, user=user, check=True, timeout=300)

        run("initdb", "--no-sync", "-E", "UTF8", "--no-locale", "-U", "study", "-A", "password", "--pwfile", "password")
        run("pg_ctl", "-l", "log", "-t", "240", "-o", f"-c listen_addresses= -c fsync=off -k {folder}", "start")
        try:
            yield SimpleNamespace(
                url=f"postgresql://study:{PASSWORD}@/postgres?host={folder}", data=Path(folder, "data")
            )
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.real)])
def database_url(request):
    return request.getfixturevalue("postgres").url if request.param == "postgres" else ""


@pytest.fixture(scope="session")
def lamplight(make_workspace):
    return make_workspace(LEXICON)


@pytest.fixture
def draft(lamplight, tmp_path):
    """`draft(posts, template, design, **settings)` makes a study that has no gap and, unless given, no checks."""

    def make(posts=3, template="hate-offensive-neither", design="controlled", quota=1, **settings):
        workspace = Workspace(Path(tempfile.mkdtemp(dir=tmp_path), "workspace"))
        shutil.copytree(lamplight.root, workspace.root)
        document = tomlkit.parse(design_text("s", template, design)).unwrap()
        if quota:
            document["groups"] = [{"id": id, "quota": quota} for id in ("target", "other")]
        for name, value in ({"gap_hours": 0, "attention": []} | settings).items():
            document[name] = document[name] | value if isinstance(value, dict) else value
        if isinstance(posts, int):
            posts = [StudyPost(f"id{number}", f"Post {number}: the zorp is back") for number in range(posts)]
        folder = StudyFolder(workspace, "s")
        create(folder, tomlkit.dumps(document), posts)
        return folder

    return make


@pytest.fixture
def site(draft, database_url):
    """As `draft`, but open and served, on each database in turn."""
    with ExitStack() as stack:

        def make(*args, **settings):
            study = stack.enter_context(open_study(draft(*args, **settings), database_url))
            app = create_app(study.folder.workspace)
            stack.callback(lambda: [own.database.close() for _, own in app.extensions.get("studies", {}).values()])
            return Site(study, app)

        yield make


class Site:
    def __init__(self, study, app):
        self.study, self.app = study, app

    def client(self):
        """Another machine, with no token."""
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = "192.0.2.1"
        return client

    def manage(self, path="", method="GET", **sent):
        headers = {"Authorization": f"Bearer {ensure_tokens(self.study.folder.workspace).admin}"}
        return self.client().open(f"/v1/studies/s{path}", method=method, headers=headers, **sent)

    def entrance(self, group="", prolific_id=""):
        return f"/study/s/join/{self.study.join_key(group)}?PROLIFIC_PID={prolific_id}"

    def consent(self, group="target", prolific_id=""):
        client, url = self.client(), self.entrance(group, prolific_id)
        token = re.search(r'name="token" value="(.*?)"', client.get(url).text)[1]
        return Annotator(client, client.post(url, data={"token": token}).location)

    def enrol(self, group="target", prolific_id=""):
        annotator = self.consent(group, prolific_id)
        annotator.send("enrol", {"rule-0": "Yes"})
        return annotator


class Annotator:
    """`seen` has every page that they were sent."""

    def __init__(self, client, link):
        self.client, self.link, self.seen = client, link, []

    @property
    def page(self):
        self.seen.append(self.client.get(self.link).text)
        return self.seen[-1]

    @property
    def step(self):
        return (found := re.search(r'name="step" value="(.*?)"', self.page)) and found[1]

    @property
    def post(self):
        return html.unescape(re.sub("<.*?>", "", re.search(r'class="post-text".*?>(.*?)</p>', self.page, re.S)[1]))

    def send(self, action, fields=None):
        return self.client.post(self.link, data={"action": action, "step": self.step or "", **(fields or {})})

    def do_phase(self, choose=lambda post: "hate"):
        """Returns the posts in the order met. Choosing None skips."""
        self.send("start")
        posts = []
        while self.step:
            posts.append(self.post)
            chosen = choose(posts[-1])
            assert self.send("answer" if chosen else "skip", {"q:class": chosen or ""}).status_code == 303
        return posts
