"""One self-contained page: each post with its terms underlined and a glossary beside it."""

import functools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from jinja2 import Environment, FileSystemLoader
from markupsafe import Markup

from enrich.formats import glossary
from enrich.formats.options import Options
from ontology.posts import Post

_FOLDER = Path(__file__).with_name("templates")
STYLE = (_FOLDER / "post.css").read_text(encoding="utf-8")


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    fragments = (fragment(post, options) for post in posts)
    page = environment().get_template("page.html").generate(fragments=fragments, style=Markup(STYLE))
    out.writelines(part.encode() for part in page)


def fragment(post: Post, options: Options = Options()) -> Markup:  # noqa: B008
    html = environment().get_template("post.html").render(post=post, columns=glossary.shown_columns(post, options))
    return Markup(re.sub("[\ud800-\udfff\0]", "\ufffd", html))


@functools.cache
def environment() -> Environment:
    jinja = Environment(
        loader=FileSystemLoader(_FOLDER), autoescape=True, trim_blocks=True, lstrip_blocks=True, auto_reload=False
    )
    helpers = ("gloss", "glossary", "pieces", "label_text", "credit_text")
    jinja.globals.update({name: getattr(glossary, name) for name in helpers})
    return jinja
