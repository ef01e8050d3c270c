"""Downloads that are cached, resume where they stopped, and appear only when whole."""

import os
import re
from pathlib import Path
from urllib.parse import unquote

import requests
import urllib3.exceptions

from kg.network import TIMEOUT, Refusal, Setback, failure, new_session, with_retries
from ontology.identifiers import digest
from workspace.folder import Workspace
from workspace.progress import progress


def download(url: str, workspace: Workspace, *, refresh: bool = False) -> Path:
    """The cached copy of `url`, under the URL's own file name. A refresh replaces it only with a whole file."""
    name = unquote(re.split(r"[?#]", url)[0].rpartition("/")[2])
    path = workspace.downloads / digest(url.encode()) / (re.sub(r"[^\w.-]", "_", name)[-60:].strip(".") or "download")
    if refresh or not path.exists():
        workspace.create()
        path.parent.mkdir(parents=True, exist_ok=True)
        with new_session(workspace) as session:
            with_retries(url, _Transfer(session, url, path).attempt)
    return path


class _Transfer:
    """Beside the file lie the part that has arrived, and the server's version (ETag or date) of each."""

    def __init__(self, session: requests.Session, url: str, path: Path) -> None:
        self.session, self.url, self.path = session, url, path
        self.version = path.with_name(".version")
        self.part = path.with_name(".part")
        self.part_version = path.with_name(".part-version")
        self.most = self._arrived()

    def attempt(self) -> None:
        before = self._arrived()
        with self.session.get(self.url, headers=self._conditions(), stream=True, timeout=TIMEOUT) as reply:
            if reply.status_code == 304 and self.path.exists():
                return
            total = self._prepare(reply)
            self._receive(reply, total)
        size = self._arrived()
        if size == 0:
            raise Refusal("the file is empty; check the address")
        if total is not None and size != total:
            raise self._cut_short()
        if total is None and not reply.raw.chunked and size != before:
            # Nothing marks the end of such a reply, so it counts as whole when a second one is as long.
            self.part_version.unlink()
            raise Setback("the server states no length, and its replies differ in length")
        self._finish()

    def _arrived(self) -> int:
        return self.part.stat().st_size if self.part.exists() else 0

    def _conditions(self) -> dict[str, str]:
        headers = {"Accept-Encoding": "identity"}  # ranges count the bytes as sent
        if self._arrived() and (version := _read(self.part_version)):
            return headers | {"Range": f"bytes={self._arrived()}-", "If-Range": version}
        if self.path.exists() and (version := _read(self.version)).startswith('"'):
            return headers | {"If-None-Match": version}
        return headers

    def _prepare(self, reply: requests.Response) -> int | None:
        """Make the part ready for this reply's bytes, and return the whole file's size if the server states it."""
        etag = reply.headers.get("ETag", "")
        version = etag if etag.startswith('"') else reply.headers.get("Last-Modified", "")
        if reply.status_code == 200:
            self.part.write_bytes(b"")
            self.part_version.write_text(version, encoding="utf-8")
            length: int | None = reply.raw.length_remaining
            return length
        if reply.status_code not in (206, 416):
            raise failure(reply.status_code, reply.headers)
        span = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", reply.headers.get("Content-Range", ""))
        if not span or int(span[1]) != self._arrived() or version not in ("", _read(self.part_version)):
            self.part.unlink(missing_ok=True)
            raise Setback("the server sent a part that does not continue the file")
        return int(span[2])

    def _receive(self, reply: requests.Response, total: int | None) -> None:
        with self.part.open("ab") as file, progress(f"Downloading {self.path.name}", total) as report:
            try:
                while chunk := reply.raw.read1(1 << 18, decode_content=False):
                    file.write(chunk)
                    file.flush()
                    report(file.tell())
            except urllib3.exceptions.HTTPError as error:
                raise self._cut_short() from error
            os.fsync(file.fileno())

    def _cut_short(self) -> Setback:
        size = self._arrived()
        advanced = size > self.most and bool(_read(self.part_version))
        self.most = max(self.most, size)
        return Setback(f"the download stopped after {size:,} bytes", advanced=advanced)

    def _finish(self) -> None:
        with self.part.open("rb") as file:
            is_page = re.match(rb"\s*<(!doctype html|html)", file.read(200), re.IGNORECASE)
        if is_page:
            self.part.unlink()
            raise Refusal("it is a web page; give the address of the file itself")
        self.version.unlink(missing_ok=True)
        self.part.replace(self.path)
        if self.part_version.exists():
            self.part_version.replace(self.version)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.exists() else ""
