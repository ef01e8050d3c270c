"""A polite client of MediaWiki's Action API: one request at a time, and fewer than 200 a minute."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

import msgspec
import requests

from kg.network import TIMEOUT, Refusal, Setback, failure, with_retries
from kg.sources.categories import Category
from workspace.errors import GlossatorError

TITLES_AT_ONCE = 50
MEMBERS_AT_ONCE = 500
REQUESTS_A_MINUTE = 180

_ARTICLES, _CATEGORIES = 0, 14
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error")


class _Slot(msgspec.Struct):
    content: str = ""


class _Revision(msgspec.Struct):
    slots: dict[str, _Slot] = {}


class _Page(msgspec.Struct):
    title: str = ""
    ns: int | None = None
    missing: bool = False
    revisions: list[_Revision] = []


class _Rename(msgspec.Struct):
    written: str = msgspec.field(name="from")
    to: str


class _Query(msgspec.Struct):
    categorymembers: list[_Page] = []
    pages: list[_Page] = []
    normalized: list[_Rename] = []


class _Error(msgspec.Struct):
    code: str
    info: str = ""


class _Reply(msgspec.Struct):
    query: _Query | None = None
    error: _Error | None = None
    more: dict[str, str | int] = msgspec.field(name="continue", default={})


class Client:
    def __init__(self, url: str, session: requests.Session) -> None:
        self._url, self._session = url, session
        self._sent: deque[float] = deque(maxlen=REQUESTS_A_MINUTE)

    def category(self, name: str) -> Category:
        parts = self._query(
            list="categorymembers",
            cmtitle=f"Category:{name}",
            cmnamespace=f"{_ARTICLES}|{_CATEGORIES}",
            cmprop="title",
            cmlimit=str(MEMBERS_AT_ONCE),
        )
        members = [member for part in parts for member in part.categorymembers]
        return Category(
            [member.title for member in members if member.ns == _ARTICLES],
            [member.title.partition(":")[2] for member in members if member.ns == _CATEGORIES],
        )

    def wikitext(self, titles: Sequence[str]) -> dict[str, str]:
        """The text of each article, which is empty if there is no such article."""
        texts, renamed, promised = {}, {}, set()
        # This separator, unlike the usual bar, lets a title hold anything.
        listed = "".join(f"\x1f{title}" for title in titles)
        for part in self._query(prop="revisions", rvprop="content", rvslots="main", titles=listed):
            renamed.update({rename.written: rename.to for rename in part.normalized})
            for page in part.pages:
                if page.ns == _ARTICLES and not page.missing:
                    promised.add(page.title)
                    for revision in page.revisions:
                        texts[page.title] = revision.slots.get("main", _Slot()).content
        if lost := promised - texts.keys():
            raise GlossatorError(f"{self._url} left out the text of {min(lost)!r}. Run the command again to resume.")
        return {title: texts.get(renamed.get(title, title), "") for title in titles}

    def _query(self, **parameters: str) -> Iterator[_Query]:
        parameters |= {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5"}
        seen: list[dict[str, str | int]] = [{}]
        while True:
            part, more = with_retries(self._url, lambda: self._ask({**parameters, **seen[-1]}))
            yield part
            if not more:
                return
            if more in seen:
                raise GlossatorError(f"{self._url} sends the same part of a list again and again; check the address.")
            seen.append(more)

    def _ask(self, parameters: dict[str, str | int]) -> tuple[_Query, dict[str, str | int]]:
        if len(self._sent) == self._sent.maxlen:
            time.sleep(max(0, self._sent[0] + 60 - time.monotonic()))
        self._sent.append(time.monotonic())
        if len(urlencode(parameters)) < 4000:
            response = self._session.get(self._url, params=parameters, timeout=TIMEOUT)
        else:
            response = self._session.post(self._url, data=parameters, timeout=TIMEOUT)
        if response.status_code != 200:
            raise failure(response.status_code, response.headers)
        if not response.content.lstrip().startswith(b"{"):
            raise Refusal("it does not answer as MediaWiki's api.php does; check the address")
        try:
            reply = msgspec.json.decode(response.content, type=_Reply)
        except msgspec.DecodeError as error:
            raise Setback(f"its reply cannot be read ({error})") from error
        if reply.error:
            reason = f"{reply.error.info.rstrip('.'):.200} ({reply.error.code})"
            raise Setback(reason, response.headers) if reply.error.code.startswith(_PASSING_ERRORS) else Refusal(reason)
        if reply.query is None:
            raise Setback("its reply holds no result")
        return reply.query, reply.more
