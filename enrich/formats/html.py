"""One self-contained page: each post with its terms underlined and a glossary beside it."""

import functools
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import BinaryIO

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup
from msgspec.structs import replace

from enrich.formats import glossary
from enrich.formats.options import Options
from enrich.formats.tasks import storable
from ontology.posts import Post, RankedSense

_FOLDER = Path(__file__).with_name("templates")
STYLE = (_FOLDER / "post.css").read_text(encoding="utf-8")


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    fragments = (fragment(post, options) for post in posts)
    page = environment().get_template("page.html").generate(fragments=fragments, style=Markup(STYLE))
    out.writelines(part.encode() for part in page)


def fragment(post: Post, options: Options = Options()) -> Markup:  # noqa: B008
    parts = {"columns": glossary.shown_columns(post, options), "glossary_html": Markup(glossary_html(post))}
    return Markup(storable(environment().get_template("post.html").render(post=post, **parts)))


def text_html(post: Post) -> str:
    """The text with its mentions underlined, for another tool's page. A browser reads back every character of it."""
    marked = (f"<u>{escape(piece)}</u>" if mention else escape(piece) for piece, mention in glossary.pieces(post))
    return "".join(marked).replace("\r", "&#13;").replace("\n", "&#10;")


def columns_html(post: Post, options: Options) -> str:
    shown = glossary.shown_columns(post, options).items()
    return "".join(f"<p><b>{escape(column)}:</b> {escape(value)}</p>" for column, value in shown)


def glossary_html(post: Post) -> str:
    return "".join(
        _gloss_html(term, show, tuple(replace(sense, score=0) for sense in senses))
        for term, show, senses in glossary.glossary(post)
        if senses
    )


@functools.lru_cache(10_000)
def _gloss_html(term: str, show: str, senses: tuple[RankedSense, ...]) -> str:
    return environment().get_template("gloss.html").render(term=term, show=show, senses=senses)


@functools.cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    helpers = ("gloss", "pieces", "label_text", "credit_text")
    jinja.globals.update({name: getattr(glossary, name) for name in helpers})
    return jinja
