"""Reyero Lobo et al.'s ten categories of post: how far its annotators agree, and whether they see a target."""

from collections import Counter

import numpy as np

from study.agreement.answers import Ints, Mask
from study.agreement.budget import spend
from study.agreement.dataset import Dataset, Json
from study.agreement.groups import target_group
from study.agreement.items import Item, Votes
from study.agreement.measures import STANCES, stances
from study.agreement.spelling import fold

STRENGTHS = ("all", "majority", "opinions")
CATEGORIES = [f"{strength} {stance}" for stance in STANCES for strength in STRENGTHS] + ["no agreement"]
# From the clearest target to the clearest absence of one.
SHOWN = [6, 7, 8, 3, 4, 5, 9, 2, 1, 0]
NOT_TARGETING, TARGETING = (0, 1, 2), (6, 7, 8)
MOST_WORDS = 40


def post_categories(data: Dataset) -> list[Json]:
    """For each question with an answer that means "no target"."""
    return [_question(data, item) for item in data.items if any(option.role == "none" for option in item.options)]


def categorise(item: Item, votes: Votes) -> Ints:
    """Each post's index in CATEGORIES, or -1 with fewer than two answers."""
    spend()
    counts = votes.counts().tocoo()
    post, value = counts.coords
    answers = np.bincount(votes.post, minlength=votes.shape[0])
    most = np.zeros(len(answers))
    np.maximum.at(most, post, counts.data)
    majority = most * 2 > answers
    # A majority speaks alone; without one, every answer given twice is an opinion.
    heard = np.where(majority[post], counts.data == most[post], counts.data > 1)
    stance = np.zeros(len(answers), np.intp)
    np.maximum.at(stance, post[heard], np.array(stances(item), np.intp)[value[heard]])
    strength = np.where(most == answers, 0, np.where(majority, 1, 2))
    return np.where(answers < 2, -1, np.where(most < 2, 9, stance * 3 + strength))


def _question(data: Dataset, item: Item) -> Json:
    phases = data.answers.phase.names
    sides = _sides(data)
    found = {
        name: [categorise(item, item.votes.during(phase, rows)) for phase in range(len(phases))]
        for name, rows in sides.items()
    }
    everyone, *halves = found.values()
    result: Json = {"question": item.name, "shifts": [], "overlap": [], "newly_targeting": []}
    result["phases"] = [
        {"phase": phase, "counts": {CATEGORIES[at]: int((own == at).sum()) for at in SHOWN}}
        for phase, own in zip(phases, everyone, strict=True)
    ]
    if halves:
        result["sides"] = list(sides)[1:]
        result["overlap"] = [
            {"phase": phase, "counts": {CATEGORIES[at]: _overlap(target == at, other == at) for at in SHOWN}}
            for phase, target, other in zip(phases, *halves, strict=True)
        ]
    if data.last:
        moves = Counter(zip(everyone[0].tolist(), everyone[-1].tolist(), strict=True))
        pairs = ((start, end) for start in SHOWN for end in SHOWN if moves[start, end])
        result["shifts"] = [{"from": CATEGORIES[a], "to": CATEGORIES[b], "posts": moves[a, b]} for a, b in pairs]
        for name, own in found.items():
            new = np.isin(own[0], NOT_TARGETING) & np.isin(own[-1], TARGETING)
            posts = [data.answers.post.names[at] for at in np.flatnonzero(new)]
            result["newly_targeting"].append(
                {"side": name, "posts": posts, "words": _reasons(data, item, new, sides[name])}
            )
    return result


def _sides(data: Dataset) -> dict[str, Mask]:
    """Everyone, then the groups that are the target group of any question, then the other groups."""
    factor, treated = data.answers.group, data.treated()
    targets = {group for item in data.items if (group := target_group(data, item)) is not None}
    others = set(range(len(factor.names))) - targets
    halves = [sorted(targets), sorted(others)] if targets and others else []
    named = {" + ".join(factor.names[at] for at in half): treated & data.rows_of(factor, *half) for half in halves}
    return {"all annotators": treated} | named


def _overlap(target: Mask, other: Mask) -> Json:
    both = int((target & other).sum())
    return {"both": both, "target_only": int(target.sum()) - both, "other_only": int(other.sum()) - both}


def _reasons(data: Dataset, item: Item, posts: Mask, rows: Mask) -> list[Json]:
    """The words given in the last phase, in the questions that follow from this one, and in how many posts."""
    found = Counter[tuple[str, int]]()
    for words in data.items:
        when = words.question and words.question.when
        if words.level != "spans" or (item.question and not (when and when.question == item.question.id)):
            continue
        votes = words.votes.during(data.last, rows)
        votes = votes.where(posts[votes.post])
        for post, value in zip(votes.post.tolist(), votes.value.tolist(), strict=True):
            marks, text = words.marks[value], data.posts[post].text or ""
            given = marks.words or [fold(text[span.start : span.end]) for span in marks.spans or ()]
            found.update((word, post) for word in given if word)
    in_posts, in_answers = Counter(word for word, _ in found), Counter(word for word, _ in found.elements())
    ranked = sorted(in_posts, key=lambda word: (-in_posts[word], -in_answers[word], len(word), word))
    return [{"word": word, "posts": in_posts[word], "answers": in_answers[word]} for word in ranked[:MOST_WORDS]]
