"""Synthetic annotators, behind both the power figures and the dry run.

Each post has a true answer to each question. An annotator sees it with probability √α and otherwise guesses, which
gives an expected alpha of α at any level of measurement.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontology.questionnaire import Question
from study.agreement.answers import Floats, Ints, Mask
from study.design.model import Design

REPEAT = 0.5  # how often a second reading repeats the first; set to match the errors in Reyero Lobo et al.'s answers
SPREAD = 0.5  # how far people differ in skill, as a share of the most that they could; a guess
WORDS = 8  # a marked word is one of so many candidates


def draw(
    design: Design,
    questions: Sequence[Question],
    post: Ints,
    person: Ints,
    gain: Floats,
    chance: np.random.Generator,
) -> list[dict[str, Ints]]:
    """For each phase and question, the option that each person chose for each post, or -1 if it was not asked.

    `gain` is each row's rise in alpha in the last phase. `questions` must hold any that their conditions name.
    """
    rows, baseline = len(post), design.power.baseline
    skill = chance.uniform(-SPREAD, SPREAD, person.max() + 1)[person]
    means = [np.sqrt(baseline + gain * (phase == design.phases)) for phase in range(1, design.phases + 1)]
    sights = [mean + skill * np.minimum(mean, 1 - mean) for mean in means]
    phases: list[dict[str, Ints]] = [{} for _ in sights]
    for question in questions:
        options = WORDS if question.type == "words" else len(question.options)
        truth = chance.integers(options, size=post.max() + 1)[post]
        luck, guess = chance.random(rows), chance.integers(options, size=rows)
        for phase, (chosen, sight) in enumerate(zip(phases, sights, strict=True)):
            if phase:
                afresh = np.flatnonzero(chance.random(rows) >= REPEAT)
                luck[afresh], guess[afresh] = chance.random(len(afresh)), chance.integers(options, size=len(afresh))
            chosen[question.id] = np.where(luck < sight, truth, guess)
            if question.when:
                chosen[question.id][~_asked(design, question, chosen)] = -1
    return phases


def with_conditions(design: Design, question: Question) -> list[Question]:
    """The question, after those that lead to it."""
    if not question.when:
        return [question]
    (gate,) = (each for each in design.questionnaire.questions if each.id == question.when.question)
    return [*with_conditions(design, gate), question]


def _asked(design: Design, question: Question, chosen: dict[str, Ints]) -> Mask:
    gate = with_conditions(design, question)[-2]
    pair = replace(design.questionnaire, questions=(replace(gate, when=None), question))
    opens = [question in pair.asked({gate.id: [option]}) for option in gate.option_ids]
    if gate.id not in chosen or gate.type == "words":
        return np.zeros(len(chosen[question.id]), bool)
    asked: Mask = np.array([*opens, False])[chosen[gate.id]]
    return asked
