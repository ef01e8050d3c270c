"""From files or rows to a result."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from enrich.formats.questions import read_questionnaire
from study.agreement.analysis import analyse
from study.agreement.answers import collect
from study.agreement.dataset import Dataset, Json, prepare
from study.agreement.reading import Reader, Source
from study.agreement.settings import Settings, make_settings
from workspace.errors import GlossatorError
from workspace.tables import as_text


def agreement(
    answers: Any,
    *,
    annotators: Any = None,
    posts: Any = None,
    mapping: str | Path | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Json:
    """How far annotators agree, and how that changed, as `glossator study agreement --format json` gives it.

    `answers` is a file, a list of files, a list of dictionaries or a data frame; `annotators` and `posts` are one
    such table each. The options are the command's, with `_` for `-`.

    >>> rows = [{"post": p, "annotator": a, "answer": p % 2} for p in range(6) for a in "xy"]
    >>> agreement(rows)["questions"][0]["phases"][0]["alpha"]
    1.0
    """
    given = _source(answers)
    files = not isinstance(given, str | Path) and given and all(isinstance(each, str | Path) for each in given)
    annotators, posts = (None if table is None else _source(table) for table in (annotators, posts))
    return analyse(load(given if files else [given], make_settings(options, mapping), annotators, posts, encoding))


def load(
    sources: Sequence[Source],
    settings: Settings,
    annotators: Source | None = None,
    posts: Source | None = None,
    encoding: str | None = None,
) -> Dataset:
    questionnaire = read_questionnaire(settings.questionnaire)
    reader = Reader(settings, questionnaire, encoding)
    if annotators is not None:
        reader.read_annotators(annotators)
    if posts is not None:
        reader.read_posts(posts)
    responses = (response for source in sources for response in reader.responses(source))
    answers = collect(responses, phases=list(map(as_text, settings.phases)), ids=settings.ids)
    return prepare(answers, settings, questionnaire, posts=reader.posts, weights=reader.weights)


def _source(table: Any) -> Any:
    if isinstance(table, str | Path):
        return table
    for method in ("to_dicts", "to_pylist"):  # Polars and Arrow
        if hasattr(table, method):
            return getattr(table, method)()
    if hasattr(table, "to_dict"):
        return table.to_dict("records")
    if isinstance(table, Mapping) or not isinstance(table, Iterable):
        raise GlossatorError("Give each table as a file, a data frame, or a list with a dictionary for each row.")
    return list(table)
