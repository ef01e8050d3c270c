"""An annotator's own pages. Their personal link is their only credential, and no page shows an earlier answer."""

import functools
import hashlib
import logging
import time
from datetime import UTC, datetime
from typing import Any

from flask import Blueprint, Response, make_response, redirect, render_template, request, send_from_directory, url_for
from markupsafe import Markup
from werkzeug.datastructures import MultiDict
from werkzeug.wrappers import Response as Reply

from api.access import public
from api.enrichment import post_style
from api.parsing import read_form
from api.running import running_study
from api.service import service
from enrich.formats import html
from study.collect import forms, journey, people, quality
from study.collect.database import UnavailableError
from study.collect.store import Study
from study.collect.treatments import View, view
from study.design.folder import NoSuchStudyError
from study.design.model import Arm
from workspace.errors import GlossatorError

blueprint = Blueprint("annotators", __name__, url_prefix="/study")

_COOKIE_SECONDS = 180 * 86_400
_LONGEST_KEPT = 1000  # characters in a post whose page is worth the memory
_PAGES = {"invited": "consent", "consented": "intake", "ready": "instructions", "working": "post"}


@blueprint.get("/<any('site.css', 'post.css', 'study.css', 'study.js'):file>")
@public
def asset(file: str) -> Response:
    """The server's other static files need the read token."""
    reply = post_style() if file == "post.css" else send_from_directory("static", file)
    reply.headers["Cache-Control"] = "max-age=600"
    return reply


@blueprint.route("/<name>/join/<key>", methods=["GET", "POST"])
@public
def join(name: str, key: str) -> Reply:
    study = running_study(name)
    if (group := study.group_of_key(key)) is None:
        raise NoSuchStudyError
    prolific_id, session = (request.args.get(field, "").strip().lower() for field in ("PROLIFIC_PID", "SESSION_ID"))
    if (prolific_id or study.design.prolific_only) and not people.PROLIFIC_ID.fullmatch(prolific_id):
        raise GlossatorError("This link lacks your Prolific id. Open the study from Prolific.")
    if request.method == "POST":
        token = read_form().get("token", "")
        people.join(study, token, group, prolific_id, session if people.PROLIFIC_ID.fullmatch(session) else "")
        reply, is_secure = _to_page(name, token), (service().public_url or request).scheme == "https"
        reply.set_cookie(
            _cookie(prolific_id), token, _COOKIE_SECONDS, path=_home(name), secure=is_secure, httponly=True,
            samesite="Lax",
        )  # fmt: skip
        return reply
    earlier = request.cookies.get(_cookie(prolific_id), "")
    try:
        journey.look_up(study, earlier)
    except people.UnknownPersonError:
        earlier = ""
    if earlier and prolific_id:
        return _to_page(name, earlier)
    return _render("consent", study, new_token=people.new_token(), earlier=earlier)


@blueprint.get("/<name>/me/<token>")
@public
def page(name: str, token: str) -> Reply:
    return _page(running_study(name), token, MultiDict(), {})


@blueprint.post("/<name>/me/<token>")
@public
def act(name: str, token: str) -> Reply:
    """The redirect is the acknowledgement: it is sent once the step is in the database."""
    study, form = running_study(name), read_form()
    action, fields = form.get("action"), form.to_dict(flat=False)
    try:
        if action in ("answer", "skip"):
            if not journey.answer(study, token, form.get("step", ""), fields, skip=action == "skip"):
                return _to_page(name, token, late=1)
        elif action == "enrol":
            journey.enrol(study, token, fields)
        elif step := {"consent": journey.consent, "start": journey.start, "pause": journey.pause}.get(action or ""):
            step(study, token)
        else:
            raise GlossatorError("The form was incomplete: go back and try again.")
    except journey.IncompleteError as error:
        return make_response(_page(study, token, form, error.problems), 422)
    return _to_page(name, token)


@blueprint.route("/<name>/me/<token>/withdraw", methods=["GET", "POST"])
@public
def withdraw(name: str, token: str) -> Reply:
    study = running_study(name)
    person = journey.look_up(study, token)
    if request.method != "POST":
        return _render("withdraw", study, token=token, person=person)
    people.erase(study, token=token)
    reply = _render("message", study, heading="You have withdrawn", message="All that we held about you is erased.")
    reply.delete_cookie(_cookie(person.prolific_id or ""), _home(name))
    return reply


@blueprint.errorhandler(GlossatorError)
def explain(error: GlossatorError) -> Reply:
    """As a page, and without the advice meant for the researcher, which names other studies and the database."""
    status, message = 404 if isinstance(error, people.UnknownPersonError) else 400, str(error)
    if isinstance(error, NoSuchStudyError):
        status, message = 404, "There is no study at this link. It may be incomplete, or the study may not be open yet."
    elif isinstance(error, UnavailableError):
        logging.getLogger(__name__).error("%s", error)
        status, message = (
            503,
            "The study cannot be reached just now. Your earlier answers are safe: reload in a minute.",
        )
    return make_response(_render("message", None, heading="This page cannot be shown", message=message), status)


def _page(study: Study, token: str, form: MultiDict[str, str], problems: dict[str, str]) -> Reply:
    person, design = journey.look_up(study, token), study.design
    template = "standing" if person.closed else _PAGES.get(person.state, "standing")
    parts: dict[str, Any] = {"token": token, "person": person, "form": form, "problems": problems}
    if template == "post":
        at = journey.current(design, person)
        is_kept = not problems and len(study.frozen(at[0]).post.text) <= _LONGEST_KEPT
        task = _blank_task(study, *at) if is_kept else _task(study, *at, form, problems)
        return _render(template, study, task=task, step=journey.step_of(person), **parts)
    with study.database.read() as connection:
        parts["ask_group"] = not journey.known_group(study, connection, person)
        parts["badges"] = quality.badges(design, person, quality.work_done(connection, person.number)[person.number])
    if person.state == "waiting":
        opens = journey.opens_at(design, person)
        parts["opens"] = datetime.fromtimestamp(opens + 59, UTC)
        template = "instructions" if opens <= time.time() and not person.closed else template
    public_url = service().public_url
    origin = f"{public_url.scheme}://{public_url.netloc}" if public_url else request.host_url.rstrip("/")
    link = origin + url_for(".page", name=study.name, token=token)
    return _render(template, study, link=link, intake=quality.intake_questions(design), **parts)


def _task(study: Study, post: int, treatment: Arm, form: MultiDict[str, str], problems: dict[str, str]) -> Markup:
    shown = view(study.frozen(post), treatment)
    words = [shown.post.text[start:end] for start, end in forms.words(shown.post.text)]
    parts = {"view": shown, "shown": _fragment(shown), "words": words, "form": form, "problems": problems}
    return Markup(render_template("study/task.html", design=study.design, forms=forms, **parts))


@functools.lru_cache(1000)
def _blank_task(study: Study, post: int, treatment: Arm) -> Markup:
    return _task(study, post, treatment, MultiDict(), {})


def _fragment(view: View) -> Markup:
    if not view.dictionary:
        return html.fragment(view.post)
    post, gloss = (html.environment().get_template(name) for name in ("post.html", "gloss.html"))
    entries = Markup("".join(gloss.render(each._asdict()) for each in view.dictionary))
    return Markup(post.render(post=view.post, columns={}, glossary_html=entries))


def _render(template: str, study: Study | None, **parts: Any) -> Response:
    about = {"name": study.name, "design": study.design} if study else {}
    return Response(render_template(f"study/{template}.html", **about, **parts).encode(errors="replace"))


def _to_page(name: str, token: str, **args: Any) -> Reply:
    return redirect(url_for(".page", name=name, token=token, **args), 303)


def _home(name: str) -> str:
    return f"{request.script_root}/study/{name}/"


def _cookie(prolific_id: str) -> str:
    """One for each id, so that two people can share a browser."""
    return f"annotator-{hashlib.sha256(prolific_id.encode()).hexdigest()[:12]}"
