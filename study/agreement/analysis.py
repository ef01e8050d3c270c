"""The whole analysis, as the JSON that the command line, Python and HTTP all return."""

import numpy as np

from ontology.version import __version__
from study.agreement.answers import Ints, Mask, distinct
from study.agreement.arms import compare_arms
from study.agreement.categories import post_categories
from study.agreement.changes import estimate
from study.agreement.coefficients import Matrix, Pairing, describe
from study.agreement.dataset import Dataset, Json
from study.agreement.groups import by_group, target_group
from study.agreement.labels import label_rows
from study.agreement.terms import steering, term_changes
from study.agreement.verdict import caveats, judge


def analyse(data: Dataset) -> Json:
    answers, answered = data.answers, data.answered()
    for item in data.items:
        target_group(data, item)  # a misspelt group is refused before the long work
    result = _headline(data, answered)
    result |= {
        "pairwise": _describe(data, result["questions"]),
        "dropouts": _dropouts(data, answered, result) if data.last else None,
        "groups": by_group(data),
        "categories": post_categories(data),
        "terms": term_changes(data),
        "steering": steering(data),
        "duplicates": data.duplicates,
    }
    result["caveats"], result["notes"] = caveats(data, result), data.notes + _gaps(data, answered)
    response = (answers.post.codes * len(data.weights) + answers.annotator.codes) * (
        data.last + 1
    ) + answers.phase.codes
    result["design"] = {
        "posts": len(distinct(answers.post.codes[answered])),
        "annotators": len(distinct(answers.annotator.codes[answered])),
        "answers": len(distinct(response[answered])),
        "phases": answers.phase.names,
        "resamples": data.resamples,
        "seed": data.settings.seed,
        "version": __version__,
    }
    if data.settings.labels:
        result["labels"] = list(label_rows(data))
    return result


def _headline(data: Dataset, rows: Mask) -> Json:
    result = estimate(data, rows)[0].to_json() | {"arms": compare_arms(data, rows)}
    return {"verdict": judge(data, result)} | result


def _describe(data: Dataset, questions: list[Json]) -> list[Json]:
    """Add the other coefficients to each question, and return the annotator matrices that they give."""
    names = data.answers.annotator.names
    matrices, pairing = [], Pairing(len(names))
    for phase, name in enumerate(data.answers.phase.names):
        matrix = Matrix(names)
        for measure, question in zip(data.measures, questions, strict=True):
            figures, pairs = describe(measure, measure.votes.during(phase), pairing)
            question |= {"level": measure.level, "of": measure.item.name, "in_mean": measure.in_mean}
            question["phases"][phase] |= figures
            if measure.in_mean:
                matrix.add(pairs)
        matrices.append({"phase": name, **matrix.to_json()})
    return matrices


def _dropouts(data: Dataset, answered: Mask, result: Json) -> Json:
    """Who left, and the result again from only the answers that the same person gave in both phases."""
    answers = data.answers
    person, people = answers.annotator.codes, len(answers.annotator.names)
    cell = answers.post.codes * people + person
    first, last = (distinct(cell[answered & (answers.phase.codes == phase)]) for phase in (0, data.last))
    began, ended = (np.bincount(cells % people, minlength=people) for cells in (first, last))
    both, left = (began > 0) & (ended > 0), (began > 0) & (ended == 0)
    found: Json = {
        "both": int(both.sum()),
        "dropped": int(left.sum()),
        "joined": int(((began == 0) & (ended > 0)).sum()),
        "unfinished": int((both & (ended < began)).sum()),
        "dropped_by_arm": {name: int(left[answers.arm.codes == at].sum()) for at, name in enumerate(answers.arm.names)},
    }
    repeated = np.intersect1d(first, last, assume_unique=True)
    rows = answered & (_among(cell, repeated) if len(repeated) else both[person])
    if not rows.any():
        return found | {"completers": None, "holds": None, "sentence": "Nobody answered in both phases."}
    if rows.sum() == answered.sum():
        return found | {"completers": None, "holds": True, "sentence": "Every annotator finished both phases."}
    again = _headline(data, rows)
    holds = again["verdict"]["finding"] == result["verdict"]["finding"]
    sentence = (
        f"Of {int((began > 0).sum()):,} annotators in the first phase, {found['dropped']:,} dropped out and "
        f"{found['unfinished']:,} did not finish the last; {found['joined']:,} joined later. The result "
        f"{'holds' if holds else 'does not hold'} on the answers given in both phases. {again['verdict']['sentence']}"
    )
    return found | {"completers": again, "holds": holds, "sentence": sentence}


def _among(codes: Ints, ordered: Ints) -> Mask:
    found: Mask = ordered[np.searchsorted(ordered, codes).clip(max=len(ordered) - 1)] == codes
    return found


def _gaps(data: Dataset, answered: Mask) -> list[str]:
    answers, notes = data.answers, []
    first, last = (distinct(answers.post.codes[answered & (answers.phase.codes == phase)]) for phase in (0, data.last))
    if lone := len(np.setxor1d(first, last, assume_unique=True)):
        notes.append(f"{lone:,} posts have answers in only one of the phases, so part of the change may be the posts.")
    if answers.group.names and (absent := int((answers.group.codes < 0).sum())):
        notes.append(f"{absent:,} annotators are in no group, and are left out of the tables about groups.")
    return notes
