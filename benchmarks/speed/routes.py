"""Every route of a real server, one request at a time."""

import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from urllib.parse import quote, urlencode

from api.agreement import MEDIA_TYPES
from api.app import create_app
from benchmarks.speed.bench import Bench
from benchmarks.speed.client import ask
from benchmarks.speed.processes import GLOSSATOR, SERVE, first_and_later, measure, serving
from benchmarks.speed.samples import ANSWER_COLUMNS, Sample, describe, samples
from benchmarks.speed.tables import table
from study.collect import journey, people
from study.collect.store import Study, open_study
from study.design.folder import StudyFolder
from workspace.folder import Workspace
from workspace.tokens import ensure_tokens

_FILLED = ("answers", "all-answers", "labels", "posts", "payments")  # a dry run has no flags or comments

# A method, a path, and perhaps a body and a format. `_Visitor` makes the bodies, and fills in words in capitals.
CASES = [
    "GET /health",
    "GET /openapi.json",
    "GET /static/site.css",
    "GET /post.css",
    "GET /",
    "POST / form",
    "POST /v1/enrich post",
    "POST /v1/enrich posts",
    *(f"GET /label-studio{lang}/health" for lang in ("", "/en")),
    *(f"POST /label-studio{lang}/setup nothing" for lang in ("", "/en")),
    *(f"POST /label-studio{lang}/predict tasks" for lang in ("", "/en")),
    "GET /v1/terms",
    "GET /v1/terms?q=e&label=slur&limit=1000",
    "GET /terms?q=in",
    "GET /terms/en/incel",
    *(f"GET /sparql?query=SELECT&format={format}" for format in ("json", "xml", "csv", "tsv")),
    *(f"POST /sparql?format={format} construct" for format in ("turtle", "ntriples", "jsonld", "rdfxml")),
    *(f"POST /v1/agreement answers {format}" for format in MEDIA_TYPES),
    "GET /v1/studies",
    "GET /v1/studies/pilot?simulated=true",
    "GET /studies/pilot?simulated=true",
    "GET /v1/studies/pilot/report?simulated=true",
    *(f"GET /v1/studies/pilot/export?simulated=true&table={name}" for name in _FILLED),
    *(f"GET /v1/studies/pilot/export?simulated=true&format={format}" for format in ("jsonl", "xlsx")),
    "POST /v1/studies/pilot/invitations invitations",
    "POST /v1/studies/pilot/top-up nothing",
    "DELETE /v1/studies/pilot/people/WHO",
    "GET /study/study.css",
    "GET /study/pilot/join/KEY",
    "POST /study/pilot/join/KEY consent",
    "GET /study/pilot/me/TOKEN",
    "POST /study/pilot/me/TOKEN answer",
    "GET /study/pilot/me/TOKEN/withdraw",
    "POST /study/pilot/me/TOKEN/withdraw nothing",
]

_WHERE = "WHERE { ?sense gl:label label:derogatory ; skos:definition ?definition }"
_ANSWER = {"q:gender": "not-referring", "q:sexuality": "not-referring", "q:hate": "no", "q:hate-targeting": "no"}


def run(bench: Bench) -> None:
    if absent := missing(bench.scratch):
        raise SystemExit(f"Add a case to {__file__} for: {', '.join(absent)}.")
    cases = list(filter(bench.wants, CASES))
    small, large = (_times(sample, cases) for sample in samples(bench))
    rows = ((f"`{case}`", *one, *other) for case, one, other in zip(cases, small, large, strict=True))
    header = ("Request and body", "Small, first", "Small, later", "Large, first", "Large, later")
    table(f"Time on the clock. {describe(bench)}", header, rows)


def missing(empty_folder: Path) -> list[str]:
    """The routes that have no case."""
    routes = create_app(Workspace(empty_folder)).url_map
    left = {(method, rule.rule) for rule in routes.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}}
    for method, path, *_ in map(str.split, CASES):
        rule, _ = routes.bind("").match(path.partition("?")[0], method, return_rule=True)
        left.discard((method, rule.rule))
    return sorted(map(" ".join, left))


def _times(sample: Sample, cases: list[str]) -> list[tuple[str, str]]:
    for command in ("new pilot --template gender-sexuality --posts few.jsonl", "simulate pilot"):
        measure([*GLOSSATOR, "study", *command.split()], sample.workspace, cwd=sample.folder)
    with (
        open_study(StudyFolder(Workspace(sample.workspace), "pilot"), "") as study,
        serving(SERVE, sample.workspace) as server,
    ):
        visitor = _Visitor(sample, study, server.port)
        return [first_and_later(map(visitor.request, itertools.repeat(case))) for case in cases]


class _Visitor:
    """Makes each request ready beforehand, with a new person for any that would use one up."""

    def __init__(self, sample: Sample, study: Study, port: int) -> None:
        self.sample, self.study, self.port = sample, study, port
        self.groups: Iterator[str] = itertools.cycle(study.design.group_ids)
        self.admin = ensure_tokens(study.folder.workspace).admin

    def request(self, case: str) -> Callable[[], object]:
        method, path, *body = case.split()
        values = {
            "SELECT": lambda: quote(f"SELECT * {_WHERE}"),
            "KEY": lambda: self.study.join_key(""),
            "WHO": lambda: str(people.invite(self.study, 1)[0][0]),
            "TOKEN": self._annotator,
        }
        path = re.sub("|".join(values), lambda found: values[found[0]](), path)
        content, media_type = self._body(*body) if body else (None, "text/plain")
        headers = {"Authorization": f"Bearer {self.admin}", "Content-Type": media_type}
        return functools.partial(ask, self.port, method, path, content, headers)

    def _body(self, name: str, format: str = "json") -> tuple[bytes, str]:
        posts = self.sample.posts[:10_000]  # the most that a request may have
        forms = {
            "form": {"text": posts[0]["text"]},
            "construct": {"query": f"CONSTRUCT {{ ?sense skos:definition ?definition }} {_WHERE}"},
            "consent": {"token": people.new_token()},
            "answer": {"action": "answer", "step": "1-1", **_ANSWER},
        }
        if name in forms:
            return urlencode(forms[name]).encode(), "application/x-www-form-urlencoded"
        objects = {
            "nothing": {},
            "post": {"text": posts[0]["text"]},
            "posts": {"posts": posts},
            "tasks": {"tasks": [{"data": post} for post in posts]},
            "answers": {"answers": self.sample.answers[:50_000], "format": format, **ANSWER_COLUMNS},
            "invitations": {"count": 20},
        }
        return json.dumps(objects[name]).encode(), "application/json"

    def _annotator(self) -> str:
        """The token of someone who is at their first post."""
        people.join(self.study, token := people.new_token(), next(self.groups))
        journey.enrol(self.study, token, {"rule-0": ["Yes"]})
        journey.start(self.study, token)
        return token
