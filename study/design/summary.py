"""A design in a few sentences."""

from study.design.folder import Draft
from study.design.power import WANTED, forecast
from workspace.errors import GlossatorError


def summarise(draft: Draft, change: float | None = None) -> list[str]:
    design, posts = draft.design, len(draft.posts)
    change, baseline = design.power.change if change is None else change, design.power.baseline
    if not 0 < change < 1 - baseline:
        raise GlossatorError(f"From α = {baseline:g}, the change must lie between 0 and {1 - baseline:g}.")
    found = forecast(design, posts, change)
    quotas = " and ".join(f"{group.quota} from “{group.id}”" for group in design.groups)
    phases = "One phase" if design.phases == 1 else f"Two phases, {design.gap_hours:g} hours apart"
    lines = [
        f"{phases}. Arms: {', '.join(design.arms)}. Primary question: {design.primary}.",
        f"Posts: {posts:,}. Annotators: {found.annotators:,}, each with up to "
        f"{min(posts, design.assignment.posts_each)}. Answers a post in each arm: {quotas}.",
    ]
    if found.power is None:
        return [*lines, f"There is nothing to compare. Alpha will be known to about ±{found.margin:.2f}."]
    smallest = f"{found.detectable:.2f}" if found.detectable else "none, with so few answers"
    lines += [
        f"Smallest change in alpha that it can detect (from {baseline:g}, with {WANTED:.0%} power): {smallest}.",
        f"A change of {change:g} would be found {found.power:.0%} of the time."
        + (
            f" {WANTED:.0%} power needs about {found.annotators_needed:,} annotators, on {found.posts_needed:,} posts."
            if found.posts_needed
            else ""
        ),
    ]
    if len(design.arms) == 1:
        lines.append("With no control arm, the definitions cannot be told apart from reading a post twice.")
    return lines
