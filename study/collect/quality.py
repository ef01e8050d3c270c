"""Selecting annotators and judging their work, after Meedin et al."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, select

from study.collect.tables import answers, posts
from study.design.model import Choice, Design

MILESTONES = {10: "Bronze", 50: "Silver", 200: "Gold"}


@dataclass
class Work:
    """What one person has done. Checks count among the posts, since they are work too."""

    answered: int = 0
    skipped: int = 0
    seconds: float = 0
    gold_passed: int = 0
    gold_failed: int = 0
    attention_passed: int = 0
    attention_failed: int = 0

    @property
    def trust(self) -> float:
        """The share of checks passed, with one pass and one failure imagined so that few checks say little."""
        passed = self.gold_passed + self.attention_passed
        return (passed + 1) / (passed + self.gold_failed + self.attention_failed + 2)


def intake_questions(design: Design) -> dict[str, Choice]:
    """The eligibility rules and then the screening test, by field name."""
    found = {f"rule-{number}": rule for number, rule in enumerate(design.eligibility)}
    for at, test in enumerate(design.screening):
        found |= {f"test-{at}-{number}": question for number, question in enumerate(test.questions)}
    return found


def screen(design: Design, chosen: Mapping[str, str]) -> tuple[bool, dict[str, int]]:
    """Whether someone meets every rule and every skill's pass mark, and their score in each skill."""
    right = {name: chosen[name] in question.accept for name, question in intake_questions(design).items()}
    scores = [
        sum(passed for name, passed in right.items() if name.startswith(f"test-{at}-"))
        for at in range(len(design.screening))
    ]
    eligible = all(passed for name, passed in right.items() if name.startswith("rule-"))
    tests = list(zip(design.screening, scores, strict=True))
    return eligible and all(score >= test.pass_mark for test, score in tests), {t.skill: score for t, score in tests}


def passes(expected: Mapping[str, list[str]], values: Mapping[str, Any] | None) -> bool | None:
    """None if the post is no check, or was skipped: nobody is marked down for not reading something upsetting."""
    if not expected or values is None:
        return None
    given = {id: [value] if isinstance(value, str) else value for id, value in values.items()}
    return all(set(given.get(id, ())) == set(right) for id, right in expected.items())


def work_done(connection: Connection, person: int | None = None) -> defaultdict[int, Work]:
    """By person: everyone's, or only one's."""
    query = select(answers.c.person, answers.c["values"].is_(None), answers.c.seconds, answers.c.passed, posts.c.kind)
    query = query.join(posts) if person is None else query.join(posts).where(answers.c.person == person)
    found: defaultdict[int, Work] = defaultdict(Work)
    for number, skipped, seconds, passed, kind in connection.execute(query):
        work = found[number]
        work.answered += not skipped
        work.skipped += bool(skipped)
        work.seconds += seconds
        if passed is not None:
            tally = f"{kind}_{'passed' if passed else 'failed'}"
            setattr(work, tally, getattr(work, tally) + 1)
    return found


def is_excluded(design: Design, work: Work, *, ends_first_phase: bool) -> bool:
    quality = design.quality
    return work.attention_failed >= quality.failed_checks or (ends_first_phase and work.trust < quality.least_trust)


def badges(design: Design, person: Row[Any], work: Work) -> list[str]:
    earned = {"Contributor": person.consented_at is not None, "Selected contributor": person.arm is not None}
    if person.state != "excluded":
        earned["Trusted"] = work.gold_passed > 0 and work.trust >= design.quality.trusted
        earned |= {f"{name} ({posts} posts)": work.answered >= posts for posts, name in MILESTONES.items()}
    return [name for name, has in earned.items() if has]
