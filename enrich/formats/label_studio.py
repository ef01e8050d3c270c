"""Label Studio: tasks whose spans are read-only predictions, and a labelling configuration. It counts code points."""

import re
from collections.abc import Iterable
from typing import Any, BinaryIO

from enrich.formats import html, questions
from enrich.formats.glossary import note_text
from enrich.formats.options import Options
from enrich.formats.tasks import GLOSSED, write_array
from ontology.posts import Post

TEXT = "glossator-text"
SPANS = "glossator-spans"
MODEL = "glossator"


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    write_array((_task(post, options) for post in posts), out)
    out.write(b"\n")


def configuration(options: Options, tasks_file: str) -> dict[str, str]:
    template = html.environment().get_template("label-studio.xml")
    names = {"TEXT": TEXT, "SPANS": SPANS, "GLOSSED": GLOSSED}
    asked = questions.or_usual(options)
    return {"config.xml": template.render(asked=asked, questions=questions, literal=_literal, **names) + "\n"}


def regions(post: Post, from_name: str = SPANS, to_name: str = TEXT) -> list[dict[str, Any]]:
    return [
        {
            "id": f"glossator{place}",
            "from_name": from_name,
            "to_name": to_name,
            "type": "labels",
            "readonly": True,
            "value": {"start": mention.start, "end": mention.end, "text": mention.text, "labels": [GLOSSED]},
            "meta": {"text": [note_text(mention)]},
        }
        for place, mention in enumerate(post.mentions)
    ]


def _task(post: Post, options: Options) -> dict[str, Any]:
    shown = {"context_html": html.columns_html(post, options), "gloss_html": html.glossary_html(post)}
    task: dict[str, Any] = {"data": {**(post.meta or {}), "post": post.id, "text": post.text, **shown}}
    if post.mentions:
        task["predictions"] = [{"model_version": MODEL, "result": regions(post)}]
    return task


def _literal(text: str) -> str:
    """Label Studio takes `$word` for a field of the task, unless an invisible joiner parts them."""
    return " ".join(re.sub("[\0-\x1f\ufffe\uffff]", " ", text).split()).replace("$", "$\u2060")
