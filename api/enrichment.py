"""POST /v1/enrich, and the try-it page."""

import io
from collections.abc import Iterable, Sized
from typing import Annotated, Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import msgspec
from flask import Blueprint, Flask, Response, render_template, request
from werkzeug.datastructures import MultiDict

from api.access import level_of, require
from api.openapi import operation
from api.parsing import body_of, parse_json, read_form, read_json, require_shipped, validate
from api.problems import as_problem, status_of
from api.service import Service, service
from enrich.enricher import Enricher, parse_langs
from enrich.formats import FORMATS, ZIP, Options, html
from enrich.formats.bundle import write_archive
from enrich.formats.questions import read_questionnaire
from enrich.formats.tasks import without_mentions
from ontology.posts import Post, to_json
from workspace.errors import GlossatorError, LimitError

blueprint = Blueprint("enrichment", __name__)

PATH = "/v1/enrich"

FormatName = Annotated[str, msgspec.Meta(extra_json_schema={"enum": ["json", *FORMATS]})]


class PostToEnrich(msgspec.Struct, gc=False):
    """Other keys come back under `meta`. A post with no id gets its place in the list, counting from 1."""

    text: str | None
    id: str | int | float | None = None


class EnrichRequest(msgspec.Struct, forbid_unknown_fields=True, gc=False):
    """Give `text`, with an optional `id`, for one post; or `posts` for several."""

    text: str | None = None
    id: str | int | float | None = None
    posts: list[PostToEnrich | str] | None = None
    lang: Annotated[str | list[str], msgspec.Meta(description="A code, or several.", examples=["en"])] = "en"
    all: Annotated[bool, msgspec.Meta(description="Return the hidden mentions too.")] = False
    format: FormatName = "json"
    snapshot: Annotated[str | None, msgspec.Meta(description="Default: the one in use.")] = None
    plain: Annotated[bool, msgspec.Meta(description="No spans and no definitions.")] = False
    columns: Annotated[tuple[str, ...], msgspec.Meta(description="Keys for annotators to see.", max_length=20)] = ()
    questionnaire: Annotated[str | dict[str, Any], msgspec.Meta(description="A shipped one, or a file's contents.")] = (
        ""
    )
    zip: Annotated[bool, msgspec.Meta(description="A labelling tool's tasks with its configuration.")] = False


class Posts(msgspec.Struct):
    """One result for each post, in order."""

    posts: list[Post]


@blueprint.post(PATH)
@operation(
    body={"application/json": EnrichRequest},
    replies={"application/json": (Post, Posts)} | {form.media_type.split(";")[0]: str for form in FORMATS.values()},
)
def enrich() -> Response:
    """Find and define the terms in one post or many."""
    body, media_type = _answer(read_json(), service())
    return Response(body, content_type=media_type)


def with_shortcut(app: Flask, here: Service) -> WSGIApplication:
    """The app, except that the busiest route skips Flask's request context, which costs more than a short post."""
    usual = app.wsgi_app

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] != PATH or environ["REQUEST_METHOD"] != "POST":
            return usual(environ, start_response)
        try:
            require(level_of(enrich), environ, here)
            body, media_type = _answer(parse_json(body_of(environ, here.limits.request_bytes)), here)
        except Exception as error:
            with app.request_context(environ):
                return as_problem(error)(environ, start_response)
        start_response("200 OK", [("Content-Type", media_type), ("Content-Length", str(len(body)))])
        return [body]

    return respond


def _answer(sent: Any, here: Service) -> tuple[bytes, str]:
    asked = validate(sent, EnrichRequest)
    if (asked.text is None) == (asked.posts is None):
        raise GlossatorError('Give either "text" or "posts".')
    if asked.format != "json" and asked.format not in FORMATS:
        raise GlossatorError(f"There is no format {asked.format!r:.40}; choose from json, {', '.join(FORMATS)}.")
    if asked.zip and not (asked.format in FORMATS and FORMATS[asked.format].is_tool):
        raise GlossatorError('"zip" is for the format of a labelling tool, which has a configuration too.')
    if asked.format == "json" and asked.questionnaire:
        raise GlossatorError('"questionnaire" is for the format of a labelling tool or a sheet.')
    require_few(asked.posts or (), here)
    require_shipped(asked.questionnaire)
    enricher = here.view(asked.snapshot).enricher(parse_langs(asked.lang))
    if asked.text is None:
        posts = list(enricher.enrich_many(sent["posts"], asked.all))
    else:
        posts = [_enrich_one(enricher, asked.text, "1" if asked.id is None else asked.id, asked.all)]
    if asked.format == "json":
        posts = list(map(without_mentions, posts)) if asked.plain else posts
        return to_json(Posts(posts) if asked.text is None else posts[0]), "application/json"
    return _formatted(posts, asked)


def _formatted(posts: list[Post], asked: EnrichRequest) -> tuple[bytes, str]:
    if absent := set(asked.columns).difference(*(post.meta or () for post in posts)):
        raise GlossatorError(f'"columns" names {min(absent)!r:.40}, which no post has.')
    format, out = FORMATS[asked.format], io.BytesIO()
    options = Options(asked.columns, plain=asked.plain, questionnaire=read_questionnaire(asked.questionnaire))
    if asked.zip:
        write_archive(format, posts, out, options)
    else:
        format.write(posts, out, options)
    return out.getvalue(), ZIP if asked.zip else format.media_type


def require_few(posts: Sized, here: Service) -> None:
    if len(posts) > (most := here.limits.request_posts):
        raise LimitError(f"The request has over {most:,} posts (limits.request_posts): send fewer at once.")


@blueprint.route("/", methods=["GET", "POST"])
def try_it() -> tuple[str, int]:
    view = service().view()
    langs = sorted({entry.lang for entry in view.snapshot.entries.values()}, key=lambda lang: (lang != "en", lang))
    form = read_form() if request.method == "POST" else MultiDict[str, str]()
    post, error, status = None, "", 200
    if request.method == "POST":
        try:
            enricher = view.enricher(parse_langs(form.get("lang", "en")))
            post = _enrich_one(enricher, form.get("text", ""), "", "all" in form)
        except GlossatorError as refusal:
            error, status = str(refusal), status_of(refusal)
    shown = html.fragment(post) if post else ""
    return render_template("try.html", form=form, langs=langs, post=post, shown=shown, error=error), status


@blueprint.get("/post.css")
def post_style() -> Response:
    return Response(html.STYLE, mimetype="text/css")


def _enrich_one(enricher: Enricher, text: str, id: str | float, all: bool) -> Post:
    (post,) = enricher.enrich_many([{"id": id, "text": text}], all)
    if post.error:
        raise LimitError(f"Not enriched: {post.error}.")
    return post
