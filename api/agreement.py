"""POST /v1/agreement. Everything comes in the request: no name in it is ever opened as a file."""

import io
from typing import Any, Literal

import msgspec
from flask import Blueprint, Response

from api.openapi import operation
from api.parsing import read_json, require_shipped, validate
from api.service import service
from study.agreement.settings import Settings, as_lists

blueprint = Blueprint("agreement", __name__)

Rows = list[dict[str, Any]]
Interval = tuple[float, float] | None

MEDIA_TYPES = {
    "json": "application/json",
    "html": "text/html",
    "csv": "text/csv",
    "latex": "application/x-latex",
    "text": "text/plain",
}


class AgreementRequest(Settings, frozen=True, kw_only=True):
    """Tables are lists of rows. `questionnaire` is a shipped one's name, or the contents of a file as an object."""

    answers: Rows
    annotators: Rows | None = None
    posts: Rows | None = None
    format: Literal["json", "html", "csv", "latex", "text"] = "json"
    table: tuple[str, ...] = ()


class PhaseAlpha(msgspec.Struct):
    """An alpha that does not exist is null, with a `reason`."""

    phase: str
    alpha: float | None
    interval: Interval
    reason: str = ""


class Change(msgspec.Struct):
    estimate: float | None
    interval: Interval


class MeanAgreement(msgspec.Struct):
    phases: list[PhaseAlpha]
    change: Change | None


class QuestionAgreement(MeanAgreement):
    question: str


class AgreementResult(msgspec.Struct):
    """The heart of a result; docs/agreement.md describes its other keys."""

    questions: list[QuestionAgreement]
    mean: MeanAgreement


@blueprint.post("/v1/agreement")
@operation(
    body={"application/json": AgreementRequest},
    replies=dict.fromkeys(MEDIA_TYPES.values(), str) | {"application/json": AgreementResult},
)
def agreement() -> Response:
    """Measure how far annotators agree, and whether that changed between phases or arms."""
    # SciPy is slow to load, and most servers are never asked for this.
    from study.agreement.analysis import analyse
    from study.agreement.budget import budget
    from study.agreement.run import load
    from study.report.formats import choose_format, write_report

    sent = read_json()
    asked = validate(as_lists(sent) if isinstance(sent, dict) else sent, AgreementRequest)
    require_shipped(asked.questionnaire)
    format, out = choose_format(asked.format, None, asked.table), io.BytesIO()
    with budget(service().limits):
        result = analyse(load([asked.answers], asked, asked.annotators, asked.posts))
    write_report(out, result, format, list(dict.fromkeys(asked.table)))
    return Response(out.getvalue(), mimetype=MEDIA_TYPES[format])
