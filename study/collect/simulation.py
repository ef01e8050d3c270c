"""A dry run: the study's own plan, filled by synthetic annotators, in a file that no real answer ever enters."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from sqlalchemy import insert

from study.collect.database import Database
from study.collect.forms import Submission, spans, stored, words
from study.collect.journey import answer_row
from study.collect.people import new_person, new_token
from study.collect.store import Study, fill, simulated_file
from study.collect.tables import answers, people
from study.collect.treatments import Frozen
from study.design.folder import StudyFolder
from study.design.model import Design
from study.design.places import Place
from study.design.synthetic import draw
from workspace.errors import GlossatorError

_AT_ONCE = 5000


def simulate(folder: StudyFolder, effect: float | None = None, seed: int = 0) -> Study:
    """`effect` is the rise in alpha outside the control arm; by default, the change that the design hopes for."""
    draft = folder.draft()
    design, baseline = draft.design, draft.design.power.baseline
    effect = design.power.change if effect is None else effect
    if not 0 <= baseline + effect <= 1:
        raise GlossatorError(f"From α = {baseline:g}, the effect must lie between {-baseline:g} and {1 - baseline:g}.")
    with tempfile.TemporaryDirectory(dir=folder.root, prefix=".") as temporary:
        partial = Path(temporary, "simulated.sqlite")
        database = Database.from_file(partial)
        database.migrate()
        frozen, places = fill(database, folder, draft, {"baseline": baseline, "effect": effect, "seed": seed})
        everyone = [
            new_person(new_token(), "done", number=at + 1, place=at, group=place.group, arm=place.arm)
            | {"pseudonym": f"simulated-{at + 1}", "finished": design.phases, "consented_at": 0}
            for at, place in enumerate(places)
        ]
        rows = _rows(design, frozen, places, effect, seed)
        with database.write() as connection:
            connection.execute(insert(people), everyone)
            while batch := list(islice(rows, _AT_ONCE)):
                connection.execute(insert(answers), batch)
        database.close()
        for journal in ("-wal", "-shm"):  # an earlier run's would be laid over this one
            Path(f"{simulated_file(folder)}{journal}").unlink(missing_ok=True)
        partial.replace(simulated_file(folder))
    return Study.load(folder, simulated=True)


def synthetic_answers(
    design: Design, texts: Sequence[str], places: Sequence[Place], effect: float, seed: int
) -> Iterator[tuple[int, int, int, dict[str, Any]]]:
    """The place, phase, post and values of each answer."""
    person = np.repeat(np.arange(len(places)), [len(place.posts) for place in places])
    post = np.concatenate([place.posts for place in places])
    unmoved = design.control if len(design.arms) > 1 else "plain"
    gain = effect * np.array([place.arm != unmoved for place in places])[person]
    questions = [question for question in design.questionnaire.questions if question.type != "text"]
    marks = [words(text) for text in texts] if any(question.type == "words" for question in questions) else []
    choices = [[stored(q, [id]) for id in q.option_ids] if q.type != "words" else None for q in questions]
    for phase, chosen in enumerate(draw(design, questions, post, person, gain, np.random.default_rng(seed)), 1):
        table = np.column_stack([person, post, *chosen.values()])
        for who, number, *picks in map(np.ndarray.tolist, table):
            values = {
                question.id: own[pick] if own else spans(texts[number], [marks[number][pick % len(marks[number])]])
                for question, own, pick in zip(questions, choices, picks, strict=True)
                if pick >= 0
            }
            yield who, phase, number, values


def _rows(
    design: Design, frozen: list[Frozen], places: list[Place], effect: float, seed: int
) -> Iterator[dict[str, Any]]:
    for who, phase, post, values in synthetic_answers(design, [f.post.text for f in frozen], places, effect, seed):
        row = answer_row(frozen[post], design.treatment(places[who].arm, phase), Submission(values, {}))
        yield row | {"person": who + 1, "phase": phase, "post": post, "seconds": 0}
