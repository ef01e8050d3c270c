"""Everything that an analysis works on, read and checked once."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontology.questionnaire import Questionnaire
from study.agreement.answers import Answers, Factor, Floats, Mask
from study.agreement.items import Item, key_of, read_items
from study.agreement.measures import Measure, make_measures
from study.agreement.posts import PostFacts
from study.agreement.settings import Label, Settings
from study.agreement.spelling import fold, listed
from workspace.errors import GlossatorError

Json = dict[str, Any]


@dataclass(frozen=True)
class Dataset:
    """`posts` and `weights` follow the table's posts and annotators. `control` and `primary` are indices."""

    answers: Answers
    settings: Settings
    items: list[Item]
    measures: list[Measure]
    posts: list[PostFacts]
    weights: Floats
    control: int | None
    primary: int | None
    duplicates: list[Json]
    notes: list[str]

    @property
    def last(self) -> int:
        """The last phase, which every change compares with the first."""
        return len(self.answers.phase.names) - 1

    @property
    def resamples(self) -> int:
        if self.settings.resamples is not None:
            return self.settings.resamples
        return 10_000 if len(self.posts) <= 5_000 else 2_000

    def rows_of(self, factor: Factor, *codes: int) -> Mask:
        """The rows of the annotators in these groups or arms."""
        return np.isin(factor.codes, codes)[self.answers.annotator.codes]

    def answered(self) -> Mask:
        """The rows that hold an answer."""
        rows = np.zeros(len(self.answers), bool)
        for item in self.items:
            rows[item.votes.row] = True
        return rows

    def treated(self) -> Mask:
        """The rows outside the control arm."""
        arm = self.answers.arm
        return np.ones(len(self.answers), bool) if self.control is None else ~self.rows_of(arm, self.control)


def prepare(
    answers: Answers,
    settings: Settings,
    questionnaire: Questionnaire | None = None,
    *,
    posts: Mapping[str, PostFacts] | None = None,
    weights: Mapping[str, float] | None = None,
) -> Dataset:
    """`posts` is keyed by post id and `weights`, which weigh votes for labels, by annotator."""
    notes = list(answers.notes)
    for role, found in (("group", answers.group.names), ("arm", answers.arm.names), ("weight", weights)):
        if getattr(settings, role) and not found:
            raise GlossatorError(f"No annotator has any {role}: check that column, and that the annotators' ids match.")
    if settings.phase and len(answers.phase.names) == 1:
        notes.append("The answers are all from one phase, so there is no change to report.")
    items, duplicates = read_items(answers, settings, questionnaire, notes)
    if repeated := sum(record["repeated"] for record in duplicates):
        differing = sum(record["differing"] for record in duplicates)
        kept = "none was" if settings.duplicates == "drop" else f"the {settings.duplicates} was"
        notes.append(
            f"Found {repeated:,} duplicate answers. Identical ones count once."
            + (f" {differing:,} differed, and of those {kept} kept." if differing else "")
        )
    facts = _facts(answers, posts or {}, notes)
    measures = make_measures(items, facts, answers.post.names, notes)
    for field in ("none_label", "unclear_label", "loaded_label"):
        named = {key_of(getattr(item.rule, field)) for item in items} - {""}
        if unknown := named - {key_of(option.id) for item in items for option in item.options}:
            raise GlossatorError(f"--{field.replace('_', '-')} names {listed(unknown)}, which no question has.")
    if settings.resamples and settings.resamples < 100:
        raise GlossatorError("An interval needs at least 100 resamples; pass --resamples 0 for no intervals.")
    control, primary = _control(answers, settings), _primary(measures, settings, questionnaire)
    return Dataset(
        answers, settings, items, measures, facts, _weights(answers, weights), control, primary, duplicates, notes
    )


def index_of(factor: Factor, name: Label, option: str) -> int:
    keys, key = [key_of(own).rstrip(".") for own in factor.names], key_of(name).rstrip(".")
    if key not in keys:
        raise GlossatorError(f"{option} names {name!r}, but the annotators are in {listed(factor.names) or 'none'}.")
    return keys.index(key)


def _facts(answers: Answers, posts: Mapping[str, PostFacts], notes: list[str]) -> list[PostFacts]:
    unknown = PostFacts()
    if not posts:
        return [unknown] * len(answers.post.names)
    known = {answers.key(id): facts for id, facts in posts.items()}
    absent = [name for name in answers.post.names if answers.key(name) not in known]
    if len(absent) == len(answers.post.names):
        raise GlossatorError(f"The posts' ids ({listed(posts, 3)}) match none in the answers ({listed(absent, 3)}).")
    if absent:
        notes.append(f"{len(absent):,} posts are not in the posts file, and are left out of the tables about terms.")
    return [known.get(answers.key(name), unknown) for name in answers.post.names]


def _weights(answers: Answers, weights: Mapping[str, float] | None) -> Floats:
    if not weights:
        return np.ones(len(answers.annotator.names))
    known = {answers.key(name): weight for name, weight in weights.items()}
    if absent := [name for name in answers.annotator.names if answers.key(name) not in known]:
        raise GlossatorError(f"The annotators {listed(absent)} have no weight: give everyone one.")
    return np.array([known[answers.key(name)] for name in answers.annotator.names], float)


def _control(answers: Answers, settings: Settings) -> int | None:
    arm = answers.arm
    if arm.names and (arm.codes < 0).any():
        absent = (answers.annotator.names[at] for at in np.flatnonzero(arm.codes < 0))
        raise GlossatorError(f"The annotators {listed(absent)} are in no arm: give everyone one.")
    if settings.control != "":
        control = index_of(arm, settings.control, "--control")
        return control if len(arm.names) > 1 else None
    if len(arm.names) < 2:
        return None
    usual = [at for at, name in enumerate(arm.names) if fold(name) in ("control", "plain")]
    if len(usual) != 1:
        raise GlossatorError(f"Which of the arms {listed(arm.names)} saw no definitions? Name it with --control.")
    return usual[0]


def _primary(measures: list[Measure], settings: Settings, questionnaire: Questionnaire | None) -> int | None:
    names = [fold(measure.name) for measure in measures]
    wanted = fold(settings.primary or (questionnaire.primary if questionnaire else ""))
    if wanted in names:
        return names.index(wanted)
    if settings.primary and wanted != "mean":
        raise GlossatorError(f"--primary names {settings.primary!r}; choose 'mean' or one of {listed(names, 30)}.")
    return 0 if len(measures) == 1 else None
