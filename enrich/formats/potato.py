"""Potato: tasks whose text is already underlined, and a configuration. Its marked words count code points."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

from markupsafe import escape
from msgspec.structs import replace

from enrich.formats import html, questions
from enrich.formats.options import Options
from enrich.formats.tasks import write_lines
from ontology.posts import Post
from ontology.questionnaire import Question, Questionnaire

_TYPES = {"single": "radio", "scale": "radio", "multiple": "multiselect", "words": "span", "text": "text"}
_TEXT = "text_html"
# Potato deletes these from HTML, even where they are only words in a post.
_DELETED = re.compile(r"(script|data|expression\s*)([:(])", re.IGNORECASE)


def write(posts: Iterable[Post], out: BinaryIO, options: Options) -> None:
    marks_words = _marks_words(options)
    write_lines((_task(post, options, marks_words) for post in posts), out)


def configuration(options: Options, tasks_file: str) -> dict[str, str]:
    asked = questions.or_usual(options)
    settings = {
        "annotation_task_name": _literal(escape(asked.title)),
        "annotation_instructions": _kept(f"<p>{escape(asked.instructions)}</p>") if asked.instructions else "",
        "task_dir": ".",
        "output_annotation_dir": f"{Path(tasks_file).stem}-answers",
        "data_files": [tasks_file],
        "item_properties": {"id_key": "id", "text_key": "text"},
        "instance_display": {
            "fields": [
                {"key": _TEXT, "type": "document", "label": "Post", "span_target": _marks_words(options)},
                {"key": "gloss_html", "type": "html"},
            ]
        },
        "annotation_schemes": [_scheme(question, asked) for question in asked.questions],
    }
    # JSON is YAML in which no text can be taken for anything else. YAML would split an escaped emoji in two.
    text = json.dumps(settings, ensure_ascii=False, indent=2)
    return {"config.yaml": re.sub("[\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text) + "\n"}


def _task(post: Post, options: Options, marks_words: bool) -> dict[str, str]:
    text = html.text_html(_measurable(post) if marks_words else post)
    glossary = html.columns_html(post, options) + html.glossary_html(post)
    return {"id": post.id, "text": post.text, _TEXT: _kept(text), "gloss_html": _kept(glossary)}


def _marks_words(options: Options) -> bool:
    return any(question.type == "words" for question in questions.questions(options))


def _measurable(post: Post) -> Post:
    """Potato measures marked words on a copy without CR, leading spaces or what looks like a tag.

    Each of those is shown as a character that looks the same, so that its offsets are the post's own.
    """
    text = post.text.replace("\r\n", "\u200b\n")
    text = re.sub(r"^[\s\ufeff]", "\u200b", text)
    before, closing, after = text.rpartition(">")
    text = before.replace("<", "\uff1c") + closing + after
    return replace(
        post, text=text, mentions=[replace(each, text=text[each.start : each.end]) for each in post.mentions]
    )


def _scheme(question: Question, asked: Questionnaire) -> dict[str, Any]:
    scheme: dict[str, Any] = {
        "annotation_type": _TYPES[question.type],
        "name": question.id,
        "description": _literal(questions.wording(question.text, question.help)),
    }
    if question.type == "words":
        scheme["target_field"] = _TEXT
    elif not question.may_skip:
        scheme["label_requirement"] = {"required": True}
    if question.type != "text":
        scheme["labels"] = [
            {"name": option.id, "displayed_label": _literal(questions.wording(option.shown, option.help))}
            for option in questions.span_options(question)
        ]
    if conditions := [
        {"schema": earlier.id, "operator": "contains" if earlier.type == "multiple" else "equals", "value": any_of}
        for earlier, any_of in questions.conditions(question, asked)
    ]:
        scheme["display_logic"] = {"show_when": conditions, "logic": "all"}
    return scheme


def _kept(markup: str) -> str:
    return _DELETED.sub(lambda found: f"{found[1]}&#{ord(found[2])};", markup)


def _literal(text: str) -> str:
    """Potato pastes wording into a Jinja template, where an invisible joiner keeps a brace from opening a tag."""
    return str(text).replace("{", "{\u2060")
