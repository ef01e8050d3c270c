"""Dealing posts into places, one for each annotator, so that every quota is met exactly."""

import math
import random
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

from study.design.model import Arm, Design


class Place(NamedTuple):
    group: str
    arm: Arm
    posts: list[int]


def places_needed(posts: int, quota: int, each: int) -> int:
    return max(quota, math.ceil(posts * quota / each))


def people_per_arm(design: Design, posts: int) -> int:
    return sum(places_needed(posts, group.quota, design.assignment.posts_each) for group in design.groups)


def plan(design: Design, posts: int) -> list[Place]:
    """The places for posts numbered from 0, in the order in which each group's newcomers take them."""
    wanted = {(g.id, arm): dict.fromkeys(range(posts), g.quota) for g in design.groups for arm in design.arms}
    return arrange(design, wanted, random.Random(design.seed))


def arrange(design: Design, wanted: Mapping[tuple[str, Arm], Mapping[int, int]], chance: random.Random) -> list[Place]:
    """Arms come in shuffled blocks of one each, which randomises people and keeps the arms level at every moment."""
    places: list[Place] = []
    for group in design.group_ids:
        each = design.assignment.posts_each
        arms = [[Place(group, arm, hand) for hand in deal(wanted[group, arm], each, chance)] for arm in design.arms]
        for block in zip_longest(*arms):
            places += filter(None, chance.sample(block, len(block)))
    return places


def deal(wanted: Mapping[int, int], each: int, chance: random.Random) -> list[list[int]]:
    """The fewest hands of at most `each`, level in size, that hold each post as often as wanted and never twice."""
    most = max(wanted.values(), default=0)
    if most < 1:
        return []
    hands: list[list[int]] = [[] for _ in range(max(most, math.ceil(sum(wanted.values()) / each)))]
    waiting: list[int] = []  # the hands that have had no post in this round
    for post in chance.sample(list(wanted), len(wanted)):
        takers = [waiting.pop() for _ in range(min(wanted[post], len(waiting)))]
        if short := wanted[post] - len(takers):
            # Each round has a new order, so that the same few people do not share all their posts.
            others = sorted(set(range(len(hands))) - set(takers))
            chance.shuffle(others)
            waiting = others[short:] + takers
            chance.shuffle(waiting)
            takers += others[:short]
        for hand in takers:
            hands[hand].append(post)
    return hands
