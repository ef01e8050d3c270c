"""Where things go in the report's figures. The templates draw them."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from study.agreement.spelling import natural
from study.report.sheets import Json, Number, lines, phase_name

MOST_ANNOTATORS = 100
# Told apart by lightness as well as hue, so that they survive colour blindness and grey print.
BLUE, ORANGE = (33, 102, 172), (200, 90, 20)
CATEGORY_COLOURS = [
    "#9e3d00",
    "#d9701f",
    "#f2b279",
    "#5e4a8a",
    "#9483bd",
    "#cbc2e3",
    "#a6a6a6",
    "#a8cbe8",
    "#5596cc",
    "#1c5a96",
]


@dataclass(frozen=True)
class Forest:
    """A row per question: its `name`, the `beside` figures, and `x`, `low` and `high` from 0 to 1 along the axis."""

    rows: list[Json]
    ticks: list[tuple[float, str]]
    zero: float
    axis: str
    headings: list[str]


def forests(result: Json) -> list[Forest]:
    """The changes or, with one phase, the alphas; with a control, each arm's difference from it."""
    changed = result["mean"]["change"] is not None
    if not result["arms"]:
        if not changed:
            return [_forest(lines(result), lambda line: line["phases"][0], "Krippendorff’s α", [], lambda line: [])]
        ends = [phase_name(result["design"]["phases"][at]) for at in (0, -1)]
        return [_forest(lines(result), lambda line: line["change"], "Change in α", ends, _ends)]
    control = next(arm for arm in result["arms"] if arm["control"])
    found = []
    for arm in (arm for arm in result["arms"] if arm is not control):
        pairs = zip(lines(result, arm), lines(result, control), strict=True)
        rows = [own | {"beside": [_outcome(other), _outcome(own)]} for own, other in pairs]
        axis = f"{'Change in α' if changed else 'α'}: {arm['arm']} minus {control['arm']}"
        found.append(
            _forest(rows, lambda line: line["difference"], axis, ["Control", "Arm"], lambda line: line["beside"])
        )
    return found


def _ends(line: Json) -> list[Number]:
    return [Number(line["phases"][at]["alpha"]) for at in (0, -1)]


def _outcome(line: Json) -> Number:
    return Number(line["change"]["estimate"], style="change") if line["change"] else Number(line["phases"][0]["alpha"])


def _forest(
    rows: list[Json],
    pick: Callable[[Json], Json],
    axis: str,
    headings: list[str],
    beside: Callable[[Json], list[Number]],
) -> Forest:
    picked = list(map(pick, rows))
    numbers = [
        Number(own["alpha"], own["interval"]) if "alpha" in own else Number(own["estimate"], own["interval"], "change")
        for own in picked
    ]
    values = [0.0, *(end for each in numbers if each.value is not None for end in (each.value, *(each.interval or ())))]
    if not headings:
        values.append(1.0)
    step = next((step for step in (0.01, 0.02, 0.05, 0.1, 0.2, 0.5) if max(values) - min(values) <= 6 * step), 1)
    low, high = math.floor(min(values) / step), math.ceil(max(values) / step)
    low, high = (min(low, -1), max(high, 1)) if headings else (low, high)

    def along(value: float) -> float:
        return (value / step - low) / (high - low)

    drawn = []
    for at, (line, own, number) in enumerate(zip(rows, picked, numbers, strict=True)):
        row = {"name": line["name"], "is_mean": "is_mean" in line, "number": number, "beside": beside(line)}
        row |= {"finding": own.get("verdict"), "starts": at > 0 and line.get("of") != rows[at - 1].get("of")}
        if number.value is not None:
            row |= {"x": along(number.value), "range": list(map(along, number.interval or ()))}
        drawn.append(row)
    ticks = [(along(at * step), f"{round(at * step, 2):g}".replace("-", "−")) for at in range(low, high + 1)]
    return Forest(drawn, ticks, along(0), axis, headings)


def shade(value: float | None) -> Json:
    """The fill of a heat map's cell from -1 to 1, and ink that can be read on it."""
    strength = min(abs(value or 0), 1)
    colour = BLUE if (value or 0) > 0 else ORANGE
    fill = "".join(f"{round(255 + (channel - 255) * strength):02x}" for channel in colour)
    return {"fill": f"#{fill}", "ink": "#fff" if strength > 0.82 else "#111"}


def heat_maps(result: Json) -> list[Json]:
    """Alpha and the correlation with the target group: a row per question, and a cell per phase and group."""
    groups, maps = result["groups"], []
    for key in ("alpha", "correlation"):
        rows = []
        for own in zip(*(lines(result, group) for group in groups), strict=True):
            phases = [
                [
                    {"value": line["phases"][at].get(key), "is_target": line.get("target_group") == group["group"]}
                    for group, line in zip(groups, own, strict=True)
                ]
                for at in range(len(result["design"]["phases"]))
            ]
            if any(cell["value"] is not None for cells in phases for cell in cells):
                rows.append({"name": own[0]["name"], "is_mean": "is_mean" in own[0], "phases": phases})
        if rows:
            maps.append({"key": key, "rows": rows})
    return maps


def flows(question: Json) -> Json:
    """The categories in the first and last phase as two stacks from 0 to 1, and a band for each move."""
    names = list(question["phases"][0]["counts"])
    shifts, colours = question["shifts"], dict(zip(names, CATEGORY_COLOURS, strict=True))
    total, gap = sum(shift["posts"] for shift in shifts) or 1, 0.034
    sizes = {end: {n: sum(s["posts"] for s in shifts if s[end] == n) for n in names} for end in ("from", "to")}
    used = [name for name in names if sizes["from"][name] or sizes["to"][name]]
    unit = (1 - gap * (len(used) - 1)) / total
    stacks: dict[str, list[Json]] = {"from": [], "to": []}
    tops: dict[tuple[str, str], float] = {}
    for end, stack in stacks.items():
        top = 0.0
        for name in used:
            posts = sizes[end][name]
            stack.append({"name": name, "posts": posts, "top": top, "size": posts * unit, "colour": colours[name]})
            tops[end, name], top = top, top + posts * unit + gap
    bands = []
    for shift in shifts:
        size = shift["posts"] * unit
        band = {"start": tops["from", shift["from"]], "end": tops["to", shift["to"]], "size": size}
        bands.append(band | {"colour": colours[shift["from"]], "shift": shift})
        tops["from", shift["from"]] += size
        tops["to", shift["to"]] += size
    return {"stacks": stacks, "bands": bands}


def annotator_matrices(result: Json) -> Json | None:
    """Each phase's kappas by row and column, if there are few enough annotators to draw."""
    people = {name for matrix in result["pairwise"] for pair in matrix["pairs"] for name in pair["annotators"]}
    if not 2 < len(people) <= MOST_ANNOTATORS:
        return None
    place = {name: at for at, name in enumerate(sorted(sorted(people), key=natural))}
    phases = [
        {
            "phase": matrix["phase"],
            "cells": [pair | {"at": [place[name] for name in pair["annotators"]]} for pair in matrix["pairs"]],
        }
        for matrix in result["pairwise"]
    ]
    return {"names": list(place), "phases": phases}
