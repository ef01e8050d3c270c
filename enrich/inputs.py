"""Posts as they come in: from a table, or from a program."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from workspace.errors import GlossatorError
from workspace.tables import Table, as_text

# Names that plainly mean the post's text. One from the first group settles it; the others must stand alone.
_TEXT = ("text",)
_OTHER_TEXT = (
    "post", "tweet", "comment", "message", "content", "body", "sentence", "document", "reply",
    "full text", "post text", "tweet text", "comment text", "message text", "reply text",
)  # fmt: skip
_ID = ("id", "id str")
_OTHER_ID = ("post id", "tweet id", "comment id", "message id")
COLUMN_NAMES = (*_TEXT, *_OTHER_TEXT, *_ID, *_OTHER_ID)
_NOT_TEXT = (dict, list, bytes)


class InputPost(msgspec.Struct, gc=False):
    """A post that could not be read has an `error`, and still gets its place in the output."""

    id: str
    text: str
    meta: dict[str, Any] | None = None
    error: str | None = None


Item = str | Mapping[str, Any] | InputPost


def read_posts(
    table: Table, text_column: str | None = None, id_column: str | None = None, first: int = 1
) -> Iterator[InputPost]:
    """A post with no id gets its place among the posts, counting from `first`."""
    if not table.columns:
        return _posts(table, "text", None, first)
    text = table.require(text_column, "--text-column") if text_column else _only(table, _TEXT, _OTHER_TEXT)
    if text is None:
        raise GlossatorError(
            f"Cannot tell which column of {table.file.name} holds the posts. {table.choices('--text-column')}"
        )
    id = table.require(id_column, "--id-column") if id_column else _only(table, _ID, _OTHER_ID)
    return _posts(table, text, id if id != text else None, first)


def as_post(item: Item, place: int) -> InputPost:
    if isinstance(item, InputPost):
        return item
    if isinstance(item, str):
        return InputPost(str(place), item)
    if isinstance(item, (dict, Mapping)):  # a dict is known for one far sooner
        return _post(dict(item), place, "text", "id")
    return _post({"text": item}, place, "text", None)


def _only(table: Table, sure: tuple[str, ...], likely: tuple[str, ...]) -> str | None:
    found = {column for name in likely if (column := table.find(name))}
    return table.find(*sure) or (found.pop() if len(found) == 1 else None)


def _posts(table: Table, text: str, id: str | None, first: int) -> Iterator[InputPost]:
    for place, row in enumerate(table.rows, first):
        post = _post(row.cells, place, text, id)
        if row.problem or post.error:
            post.error = f"row {row.number}: {row.problem or post.error}"
        yield post


def _post(cells: dict[str, Any], place: int, text_key: str, id_key: str | None) -> InputPost:
    id = as_text(cells.pop(id_key, None) if id_key else None).strip() or str(place)
    if text_key not in cells:
        return InputPost(id, "", cells or None, f"it has no {text_key!r}")
    if isinstance(cells[text_key], _NOT_TEXT):
        return InputPost(id, "", cells, f"its {text_key!r} is not text")
    return InputPost(id, as_text(cells.pop(text_key)), cells or None)
