"""Prodigy: spans, an HTML glossary and options, laid out as blocks. It counts code points."""

import json
from collections.abc import Iterable
from typing import Any, BinaryIO

from enrich.formats import html
from enrich.formats.options import Options
from enrich.formats.questions import CHOICES, joined, questions, wording
from enrich.formats.tasks import GLOSSED, write_lines
from ontology.posts import Post
from ontology.questionnaire import Question


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    choices = [
        {"id": joined(question, option), "text": f"{question.text} {wording(option.shown, option.help)}"}
        for question in _choice_questions(options)
        for option in question.options
    ]
    write_lines((_task(post, options) | ({"options": choices} if choices else {}) for post in posts), out)


def configuration(options: Options, tasks_file: str) -> dict[str, str]:
    blocks: list[dict[str, Any]] = [{"view_id": "ner", "html": None}, {"view_id": "html"}]
    if asked := _choice_questions(options):
        blocks.append({"view_id": "choice", "text": None, "html": None, "spans": None})
    blocks += (
        {"view_id": "text_input", "field_id": f"answer_{question.id}", "field_label": question.text}
        for question in questions(options)
        if question.type == "text"
    )
    several = len(asked) > 1 or any(question.type == "multiple" for question in asked)
    settings = {"blocks": blocks, "choice_style": "multiple" if several else "single", "feed_overlap": True}
    return {"prodigy.json": json.dumps(settings, ensure_ascii=False, indent=2) + "\n"}


def _choice_questions(options: Options) -> list[Question]:
    return [question for question in questions(options) if question.type in CHOICES]


def _task(post: Post, options: Options) -> dict[str, Any]:
    return {
        "text": post.text,
        "spans": [
            {"start": each.start, "end": each.end, "text": each.text, "label": GLOSSED} for each in post.mentions
        ],
        "html": f"<div>{html.columns_html(post, options)}{html.glossary_html(post)}</div>",
        "post": post.id,
    }
