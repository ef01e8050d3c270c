"""Servers on loopback: a real Virtuoso and MediaWiki with made-up content, and a scripted one for faults."""

import os
import re
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

import pytest

FIXTURES = Path(__file__).with_name("fixtures")
MEDIAWIKI = Path("/usr/share/mediawiki")

# PHP is left no way to open a connection or start a program, so the wiki cannot call out.
PHP_CALLS = "curl_exec,curl_multi_exec,fsockopen,pfsockopen,stream_socket_client,socket_connect,mail,proc_open"
PHP = ["php", "-d", "allow_url_fopen=0", "-d", f"disable_functions={PHP_CALLS}", "-d", "display_errors=stderr"]

WIKI_SETTINGS = """
$wgCapitalLinks = false;
$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false;
$wgJobRunRate = 0;
$wgDisableSearchUpdate = true;
$wgCacheDirectory = __DIR__ . '/cache';
$wgAPIMaxResultSize = 200000;  # small, so that a batch of long pages comes in parts
"""

VIRTUOSO_SETTINGS = """
[Database]
DatabaseFile = virtuoso.db
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = .
NumberOfBuffers = 4000
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[Zero Config]
[SPARQL]
ResultSetMaxRows = 10000
"""


@contextmanager
def running(command, port, folder, env=None, patience=120):
    log = folder / "server.log"
    with (
        log.open("wb") as output,
        subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + patience
            while not is_listening(port):
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            server.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def must_run(command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, **options)
    assert done.returncode == 0 and "*** Error" not in done.stdout + done.stderr, done.stdout + done.stderr


@pytest.fixture(scope="session")
def virtuoso(need, free_port, tmp_path_factory):
    """`.url` serves fixtures/dbpedia.ttl with DBpedia's row cap; `.load(turtle)` adds to it."""
    need(shutil.which("virtuoso-t") and shutil.which("isql-vt"), "Debian's virtuoso-opensource-7-bin")
    folder, sql, http = tmp_path_factory.mktemp("virtuoso"), free_port(), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_SETTINGS.format(sql=sql, http=http))

    def load(turtle):
        name = f"load-{len(list(folder.glob('*.ttl')))}.ttl"
        (folder / name).write_text(turtle, encoding="utf-8")
        statement = f"DB.DBA.TTLP(file_to_string_output('{name}'), '', 'http://dbpedia.org');"
        must_run(["isql-vt", f"127.0.0.1:{sql}", "dba", "dba", f"exec={statement}"])  # a new database's own account

    with running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], sql, folder):
        load((FIXTURES / "dbpedia.ttl").read_text(encoding="utf-8"))
        yield SimpleNamespace(url=f"http://127.0.0.1:{http}/sparql", load=load)


@pytest.fixture(scope="session")
def mediawiki(need, free_port, tmp_path_factory):
    """`.url` is the api.php of a wiki with fixtures/wiktionary.wiki; `.load({title: wikitext})` adds to it."""
    need(shutil.which("php") and MEDIAWIKI.is_dir(), "Debian's mediawiki, php-cli and php-sqlite3")
    folder, port = tmp_path_factory.mktemp("mediawiki"), free_port()
    settings = folder / "LocalSettings.php"
    env = {**os.environ, "MW_CONFIG_FILE": str(settings)}
    options = ["--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--scriptpath=", "--skins=Vector"]
    options += [f"--server=http://127.0.0.1:{port}", f"--pass={os.urandom(12).hex()}", "Testwiki", "Admin"]
    must_run([*PHP, MEDIAWIKI / "maintenance/install.php", *options], env=env)
    settings.write_text(settings.read_text() + WIKI_SETTINGS)

    def load(pages):
        page = "<page><title>{}</title><revision><text>{}</text></revision></page>"
        dump = "".join(page.format(escape(title), escape(text)) for title, text in pages.items())
        (folder / "dump.xml").write_text(f"<mediawiki>{dump}</mediawiki>", encoding="utf-8")
        must_run([*PHP, MEDIAWIKI / "maintenance/importDump.php", folder / "dump.xml"], env=env)

    parts = re.split(r"(?m)^@@ (.+)\n", (FIXTURES / "wiktionary.wiki").read_text(encoding="utf-8"))
    load(dict(zip(parts[1::2], parts[2::2], strict=True)))
    with running([*PHP, "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI], port, folder, env):
        yield SimpleNamespace(url=f"http://127.0.0.1:{port}/api.php", load=load)


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        self.params = dict(parse_qsl(form or urlsplit(self.path).query))
        self.server.requests.append(self)
        status, headers, body = self.server.answer(self)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *args):
        pass


@pytest.fixture
def scripted():
    """A server at `.url` that replies with `.answer(request)`, a (status, headers, body), and keeps `.requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.url, server.requests = f"http://127.0.0.1:{server.server_port}", []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The seconds that this process would have slept, without the sleeping."""
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept
