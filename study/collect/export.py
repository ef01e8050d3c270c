"""A study's tables. Only `payments` names anyone, and it holds no pseudonym, group or answer."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Any, BinaryIO, Literal

from sqlalchemy import Row, select

from ontology.posts import to_json
from study.collect.quality import badges
from study.collect.records import Records, read_records
from study.collect.store import Study, location_file
from study.collect.tables import answers, people
from study.collect.treatments import view
from study.design.folder import study_folders
from workspace.errors import GlossatorError
from workspace.folder import Workspace
from workspace.tables.writer import Cell, write_table

Json = dict[str, Any]
Format = Literal["csv", "xlsx", "jsonl"]


def export(study: Study, table: str, out: BinaryIO, format: Format) -> None:
    if table not in TABLES:
        raise GlossatorError(f"There is no table {table!r:.40}: choose from {', '.join(TABLES)}.")
    rows = TABLES[table](read_records(study))
    if (first := next(rows, None)) is None:
        raise GlossatorError(f"The study's {table} table has no rows yet.")
    mark = {} if study.simulated is None else {"simulated": True}
    marked = (row | mark for row in itertools.chain([first], rows))
    if format == "jsonl":
        out.writelines(to_json(row) + b"\n" for row in marked)
    else:
        write_table(out, list(first | mark), (list(map(_cell, row.values())) for row in marked), format)


def unknown_words(workspace: Workspace, warn: Callable[[str], None]) -> Counter[str]:
    """How many annotators did not know each word, over the workspace's real studies."""
    counts: Counter[str] = Counter()
    query = select(answers.c.person, answers.c.flags).join(people)
    query = query.where(answers.c.flags.is_not(None), people.c.state != "excluded")
    for folder in (folder for folder in study_folders(workspace) if location_file(folder).exists()):
        try:
            with Study.load(folder) as study, study.database.read() as connection:
                rows = connection.execute(query)
                flagged = {(person, word.lower()) for person, flags in rows for word in flags.get("unknown", ())}
            counts.update(word for _, word in flagged)
        except GlossatorError as error:
            warn(f"Left out the words flagged in the study {folder.name!r}. {error}")
    return counts


def _cell(value: Any) -> Cell:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and re.fullmatch(r"-[1-9][0-9]{0,3}", value):  # a point on a scale, and no formula
        return int(value)
    return to_json(value).decode() if isinstance(value, list | dict) else value


def _about(records: Records, answer: Row[Any]) -> Json:
    person = records.people[answer.person]
    return {"post": records.posts[answer.post].post.id, "annotator": person.pseudonym, "phase": answer.phase}


def _answers(records: Records, *statuses: str) -> Iterator[Json]:
    """Without free text, in which people may name themselves."""
    questions = [question.id for question in records.study.design.questionnaire.questions if question.type != "text"]
    for answer in records.having(*statuses) if statuses else records.answers:
        row = _about(records, answer) | {
            "group": records.groups[answer.person],
            "arm": records.people[answer.person].arm,
            "status": records.status(answer),
            "treatment": answer.treatment,
            "shown": answer.shown,
            "seconds": answer.seconds,
            "trust": round(records.work[answer.person].trust, 3),
        }
        given, taken = answer.values or {}, {*row, "simulated"}
        yield row | {f"{id} (answer)" if id in taken else id: given.get(id) for id in questions}


def _comments(records: Records) -> Iterator[Json]:
    questions = [question.id for question in records.study.design.questionnaire.questions if question.type == "text"]
    for answer, id in itertools.product(records.answers, questions):
        if text := (answer.values or {}).get(id):
            yield _about(records, answer) | {"question": id, "text": text}


def _flags(records: Records) -> Iterator[Json]:
    for answer in records.answers:
        for kind, words in (answer.flags or {}).items():
            yield from (_about(records, answer) | {"flag": kind, "word": word} for word in words)


def _labels(records: Records) -> Iterator[Json]:
    from study.agreement.labels import label_rows
    from study.collect.report import dataset

    return label_rows(dataset(records, "counted", "extra"))


def _posts(records: Records) -> Iterator[Json]:
    for frozen, arm in itertools.product(records.posts, records.study.design.arms):
        post, shown = frozen.post, view(frozen, arm)
        yield {
            "post": post.id,
            "kind": frozen.kind,
            "arm": arm,
            "text": post.text,
            "parent": post.parent,
            "thread": post.thread,
            "underlined": [[mention.start, mention.end] for mention in shown.post.mentions],
            "glossary": [
                {"term": gloss.term, "sense": sense.id, "definition": sense.definition}
                | {"source": sense.source, "url": sense.url, "license": sense.license}
                for gloss in shown.glosses
                for sense in gloss.senses
            ],
            "snapshot": records.study.snapshot,
        }


def _payments(records: Records) -> Iterator[Json]:
    design = records.study.design
    for number, person in records.people.items():
        work = records.work[number]
        tallies = asdict(work)
        yield {
            "reference": number,
            "prolific_id": person.prolific_id,
            "prolific_session": person.prolific_session,
            "state": person.state,
            "phases_finished": person.finished,
            "minutes": round(tallies.pop("seconds") / 60, 1),
            **tallies,
            "trust": round(work.trust, 3),
            "screening": "; ".join(f"{skill}: {score}" for skill, score in person.scores.items()),
            "badges": "; ".join(badges(design, person, work)),
        }


TABLES: dict[str, Callable[[Records], Iterator[Json]]] = {
    "answers": lambda records: _answers(records, "counted"),
    "all-answers": _answers,
    "labels": _labels,
    "posts": _posts,
    "flags": _flags,
    "comments": _comments,
    "payments": _payments,
}
