"""Making a study's folder from a questionnaire and a file of posts."""

import re
import secrets
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import tomlkit
from jinja2 import Environment

from enrich.batch import Layout, read_files
from enrich.enricher import parse_langs
from enrich.inputs import InputPost
from ontology.questionnaire import QuestionnaireError, load_questionnaire, shipped
from study.agreement.spelling import id_key
from study.design.folder import Draft, StudyFolder, StudyPost, make_draft
from study.design.model import choice_questions
from workspace.errors import GlossatorError, LimitError
from workspace.files import atomic_write
from workspace.tables import as_text

# The phases and arms of each.
DESIGNS = {
    "controlled": (2, ["plain", "definitions"]),
    "paper": (2, ["definitions"]),
    "single": (1, ["plain", "definitions"]),
}

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_HEADER = re.compile(r"^(\s*\[\[?\s*)(?=(?:questions|lists)\b)", re.MULTILINE)


def read_study_posts(
    path: str, layout: Layout, longest: int, *, parent: str | None = None, thread: str | None = None
) -> tuple[list[StudyPost], int]:
    """The posts, and how many had no text. A cell of context is its text, or the id of another post."""
    columns = tuple(filter(None, (parent, thread)))
    rows = list(read_files([path], replace(layout, columns=columns)))
    posts = []
    for row, *context in zip(rows, _context(rows, parent), _context(rows, thread), strict=True):
        if row.error:
            raise GlossatorError(f"Cannot use {path}, {row.error}.")
        parts = [row.id, row.text, *context]
        if max(map(len, parts)) > longest:
            raise LimitError(f"Post {row.id:.40} is over {longest:,} characters (limits.post_characters): shorten it.")
        if row.text.strip():
            posts.append(StudyPost(*(_UNSTORABLE.sub("\ufffd", part) for part in parts)))
    return posts, len(rows) - len(posts)


def design_text(name: str, template: str, design: str = "controlled", langs: Sequence[str] = ()) -> str:
    try:
        questionnaire = load_questionnaire(template)
    except QuestionnaireError as error:
        raise GlossatorError(str(error)) from error
    always = [each for each in choice_questions(questionnaire.without_optional()).values() if not each.when]
    if not always:
        raise GlossatorError(f"The questionnaire {template} needs a question with options that is always asked.")
    jinja = Environment(trim_blocks=True)
    jinja.filters["toml"] = lambda value: tomlkit.item(value).as_string()
    source = shipped().get(template, Path(template)).read_text(encoding="utf-8-sig")
    phases, arms = DESIGNS[design]
    return jinja.from_string(Path(__file__).with_name("design.toml.jinja").read_text(encoding="utf-8")).render(
        name=name,
        template=template,
        questionnaire=questionnaire,
        questions=_HEADER.sub(r"\1questionnaire.", source),
        primary=questionnaire.primary or always[0].id,
        first=always[0],
        phases=phases,
        arms=arms,
        grouped=design == "paper" or template == "gender-sexuality",
        langs=list(parse_langs(langs)),
        seed=secrets.randbelow(1_000_000),
        codes=[secrets.token_hex(4).upper() for _ in range(4)],
    )


def create(folder: StudyFolder, text: str, posts: list[StudyPost]) -> Draft:
    """The folder appears whole or not at all, and only its owner can read it."""
    draft = make_draft(text, posts, "the design")
    studies = folder.root.parent
    with folder.workspace.lock("studies"):
        if folder.root.exists():
            raise GlossatorError(f"There is already a study in {folder.root}: choose another name.")
        studies.mkdir(exist_ok=True)
        with atomic_write(studies / ".gitignore") as file:  # the workspace's own may have been edited
            file.write(b"*\n")
        with tempfile.TemporaryDirectory(dir=studies, prefix=".") as temporary:
            partial = Path(temporary, folder.name)
            partial.mkdir(0o700)
            with atomic_write(partial / folder.design_file.name) as file:
                file.write(text.encode())
            with atomic_write(partial / folder.posts_file.name) as file:
                file.write(msgspec.json.Encoder().encode_lines(posts))
            partial.rename(folder.root)
    return draft


def _context(rows: list[InputPost], column: str | None) -> list[str]:
    if not column:
        return [""] * len(rows)
    texts = {id_key(row.id): row.text for row in rows}
    cells = [as_text((row.meta or {}).get(column)).strip() for row in rows]
    # In a column of ids, one that is not in the file would mean nothing to a reader.
    holds_ids = any(id_key(cell) in texts for cell in cells) and all(len(cell.split()) < 2 for cell in cells)
    return [
        "" if id_key(cell) == id_key(row.id) else texts.get(id_key(cell), "" if holds_ids else cell)
        for row, cell in zip(rows, cells, strict=True)
    ]
