"""A row for each post, for spreadsheets and survey tools, with an empty column for each question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import BinaryIO

from enrich.formats import html
from enrich.formats.glossary import glossary_text, shown_columns
from enrich.formats.options import Options
from ontology.posts import Post
from workspace.errors import GlossatorError
from workspace.tables.writer import Cell, TableFormat, write_table


def write(posts: Iterable[Post], out: BinaryIO, options: Options, format: TableFormat = "csv") -> None:
    asked = [question.id for question in options.questionnaire.questions] if options.questionnaire else []
    columns = ["id", "text", *dict.fromkeys(options.columns), "glossary", *asked, "text_html", "glossary_html"]
    if twice := [name for name, count in Counter(columns).items() if count > 1]:
        raise GlossatorError(f"The sheet would have two columns called {twice[0]!r}: rename yours.")
    write_table(out, columns, _rows(posts, options, len(asked)), format)


def _rows(posts: Iterable[Post], options: Options, blanks: int) -> Iterator[list[Cell]]:
    for post in posts:
        plain = [post.id, post.text, *shown_columns(post, options).values(), glossary_text(post)]
        yield [*plain, *[None] * blanks, html.text_html(post), html.glossary_html(post)]
