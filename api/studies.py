"""Following and managing studies: /v1/studies and the progress page. All of it needs the admin token."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

import msgspec
from flask import Blueprint, Response, render_template, request, url_for
from werkzeug.exceptions import NotFound, ServiceUnavailable

from api.access import admin
from api.agreement import MEDIA_TYPES, AgreementResult
from api.openapi import operation
from api.parsing import json_reply, read_args, read_json, validate
from api.running import running_study
from api.service import service
from study.collect import assignment, export, people
from study.collect.database import UnavailableError
from study.collect.status import Status, status
from study.collect.store import Study, location_file, simulated_file
from study.design.folder import NoSuchStudyError, StudyFolder, study_folders
from workspace.errors import GlossatorError

blueprint = Blueprint("studies", __name__)

_TABLE_TYPES = {
    "csv": "text/csv",
    "jsonl": "application/jsonl",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
# The report carries its style within it, and runs no script.
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"


class StudyArgs(msgspec.Struct, forbid_unknown_fields=True):
    simulated: bool = False


class ReportArgs(StudyArgs):
    format: Literal["json", "html", "csv", "latex", "text"] = "json"
    table: str = ""


class ExportArgs(StudyArgs):
    table: str = "answers"
    format: export.Format = "csv"


class ListedStudy(msgspec.Struct):
    name: str
    opened: bool
    simulated: bool


class StudyReport(AgreementResult):
    simulated: bool


class InvitationRequest(msgspec.Struct, forbid_unknown_fields=True):
    count: Annotated[int, msgspec.Meta(ge=1, le=people.MOST_INVITATIONS)] = 1
    group: str = ""


class Invitation(msgspec.Struct):
    """`path` is the personal link without the server's origin. It cannot be shown again."""

    reference: int
    path: str


@blueprint.get("/v1/studies")
@admin
@operation(replies={"application/json": list[ListedStudy]})
def listing() -> Response:
    """The workspace's studies, with whether each has been opened and simulated."""
    folders = study_folders(service().workspace)
    return json_reply([ListedStudy(f.name, location_file(f).exists(), simulated_file(f).exists()) for f in folders])


@blueprint.get("/v1/studies/<name>")
@admin
@operation(args=StudyArgs, replies={"application/json": Status})
def progress(name: str) -> Response:
    """Progress by group, arm and phase."""
    with _study(name, read_args(StudyArgs).simulated) as study:
        return json_reply(status(study))


@blueprint.get("/studies/<name>")
@admin
def progress_page(name: str) -> str:
    with _study(name, read_args(StudyArgs).simulated) as study:
        return render_template("study/progress.html", status=status(study), tables=export.TABLES)


@blueprint.get("/v1/studies/<name>/report")
@admin
@operation(args=ReportArgs, replies=dict.fromkeys(MEDIA_TYPES.values(), str) | {"application/json": StudyReport})
def report(name: str) -> Response:
    """Whether the definitions changed agreement."""
    from study.collect.report import report  # SciPy is slow to load
    from study.report.formats import choose_format, write_report

    asked, out = read_args(ReportArgs), io.BytesIO()
    tables = [asked.table] if asked.table else []
    format = choose_format(asked.format, None, tables)
    with _study(name, asked.simulated) as study:
        write_report(out, report(study), format, tables)
    return Response(out.getvalue(), mimetype=MEDIA_TYPES[format], headers={"Content-Security-Policy": _REPORT_POLICY})


@blueprint.get("/v1/studies/<name>/export")
@admin
@operation(args=ExportArgs, replies=dict.fromkeys(_TABLE_TYPES.values(), str))
def table(name: str) -> Response:
    """A table of the study, with pseudonyms and without small groups."""
    asked, out = read_args(ExportArgs), io.BytesIO()
    with _study(name, asked.simulated) as study:
        export.export(study, asked.table, out, asked.format)
    file = f"{name}-{'simulated-' * asked.simulated}{asked.table}.{asked.format}"
    headers = {"Content-Disposition": f'attachment; filename="{file}"'}
    return Response(out.getvalue(), mimetype=_TABLE_TYPES[asked.format], headers=headers)


@blueprint.post("/v1/studies/<name>/invitations")
@admin
@operation(body={"application/json": InvitationRequest}, replies={"application/json": list[Invitation]}, status=201)
def invite(name: str) -> Response:
    """Make personal links."""
    asked = validate(read_json(), InvitationRequest)
    with _study(name) as study:
        made = people.invite(study, asked.count, asked.group)
    return json_reply([Invitation(number, url_for("annotators.page", name=name, token=t)) for number, t in made], 201)


@blueprint.post("/v1/studies/<name>/top-up")
@admin
@operation(replies={"application/json": dict[str, int]})
def top_up(name: str) -> Response:
    """Add places for skipped and disputed posts, and count them by group."""
    with _study(name) as study:
        return json_reply(dict(assignment.top_up(study)))


@blueprint.delete("/v1/studies/<name>/people/<who>")
@admin
@operation(status=204)
def erase(name: str, who: str) -> Response:
    """Erase someone, by Prolific id, pseudonym or reference number."""
    with _study(name) as study:
        people.erase(study, who=who)
    return Response(status=204)


@contextmanager
def _study(name: str, simulated: bool = False) -> Iterator[Study]:
    if (
        request.method in ("POST", "DELETE") and request.args
    ):  # `simulated` must not be ignored on the way to changing real data
        raise GlossatorError("This route takes no parameters, and acts on the real study alone.")
    try:
        if simulated:
            with Study.load(StudyFolder(service().workspace, name), simulated=True) as study:
                yield study
        else:
            yield running_study(name)
    except (NoSuchStudyError, people.UnknownPersonError) as error:
        raise NotFound(str(error)) from error
    except UnavailableError as error:
        raise ServiceUnavailable(str(error)) from error
