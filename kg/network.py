"""What every client of a remote source shares: who we say we are, and when to try again."""

import http.client
import ssl
import string
import time
import urllib.error
from collections.abc import Callable, Mapping
from email.message import Message
from typing import TypeVar
from urllib.parse import quote

import requests
import urllib3.exceptions
from urllib3.util import Retry

from ontology.version import __version__
from workspace.errors import GlossatorError
from workspace.folder import Workspace

T = TypeVar("T")
Headers = Mapping[str, str] | Message

TIMEOUT = (15, 60)  # seconds to connect, and of silence once connected
RETRY = Retry(total=5, backoff_factor=0.5)  # waits of 0, 1, 2, 4 and 8 seconds
PATIENCE = 600  # seconds, in all, that a server may ask one request to wait

_BROKEN = (
    requests.RequestException,
    urllib3.exceptions.HTTPError,
    urllib.error.URLError,
    http.client.HTTPException,
    ssl.SSLError,
    ConnectionError,
    TimeoutError,
)


class Refusal(Exception):
    """A reply that asking again will not change."""


class Setback(Exception):
    """A failure that may pass. One that `advanced` the job does not count against the retries."""

    def __init__(self, reason: str, headers: Headers | None = None, *, advanced: bool = False) -> None:
        super().__init__(reason)
        self.advanced = advanced
        try:
            self.wait = RETRY.parse_retry_after(headers.get("Retry-After", "0") if headers else "0")
        except urllib3.exceptions.InvalidHeader:
            self.wait = 0


def user_agent(workspace: Workspace) -> str:
    contact = quote(" ".join(workspace.settings().contact.split()), safe=string.punctuation + " ")
    return f"glossator/{__version__}" + (f" ({contact})" if contact else "")


def new_session(workspace: Workspace) -> requests.Session:
    session = requests.Session()
    session.headers["User-Agent"] = user_agent(workspace)
    return session


def failure(status: int, headers: Headers) -> Exception:
    """What to raise for a status that is not the one we asked for."""
    reason = f"the server answered {status} {http.client.responses.get(status, '')}".strip()
    if status in (408, 429, 500, 502, 503, 504):
        return Setback(reason, headers)
    advice = "check the address, and set `contact` in glossator.toml" if status == 403 else "check the address"
    return Refusal(f"{reason}; {advice}")


def with_retries(url: str, attempt: Callable[[], T]) -> T:
    """urllib3's policy, run here as its adapter misses cut bodies, errors inside a 200, and SPARQLWrapper."""
    retry, waited = RETRY, 0.0
    while True:
        try:
            return attempt()
        except Refusal as error:
            raise GlossatorError(f"Cannot read {url}: {error}.") from error
        except Setback as error:
            setback = error
        except (*_BROKEN, ValueError) as error:
            if isinstance(error, ValueError | http.client.InvalidURL | requests.TooManyRedirects):
                raise GlossatorError(f"Cannot read {url}: {_cause(error)}; check the address.") from error
            setback = Setback(_cause(error))
        waited += setback.wait
        if setback.advanced:
            retry, waited = RETRY, 0
        elif waited > PATIENCE or retry.total == 0:
            asked = f" and asks us to wait {setback.wait:.0f} s" if setback.wait else ""
            raise GlossatorError(f"Cannot read {url}: {setback}{asked}. Run the command again later to resume.")
        elif setback.wait:
            time.sleep(setback.wait)
        else:
            retry = retry.increment()
            retry.sleep()


def _cause(error: BaseException) -> str:
    """The innermost error says "Connection refused" where the outer ones print a connection pool."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    if isinstance(error, http.client.IncompleteRead):
        return "the reply was cut short"
    return " ".join(str(getattr(error, "strerror", None) or error).split()).rstrip(".")[:200]
