"""How much topic and use should each count against a sense's prior, fitted on words the network never saw."""

import random

import numpy as np
import torch
from torch.nn import functional

from enrich.context import USES, Floats
from enrich.ranking import Ranker
from enrich.readings import Reading
from training.slots import Slot

INSULT = USES.index("insult")


def evidence(slots: list[Slot], ranker: Ranker, ambiguous: list[Reading]) -> tuple[Floats, Floats]:
    """For each slot, how much better a loaded sense suits it than a plain one; and whether it was loaded.

    A slot's word keeps its own senses of the right kind, and borrows rivals from a random ambiguous word.
    """
    features, truths = [], []
    for slot in slots:
        is_loaded = slot.use == INSULT
        if slot.reading is None or USES[slot.use] == "group":
            continue
        best = {}
        for reading, loaded in ((slot.reading, is_loaded), (random.choice(ambiguous), not is_loaded)):
            profile = ranker.profile(reading)
            likeness, use = ranker.evidence(profile._make(part[None] for part in profile), slot.window[None])
            places = [place for place, option in enumerate(reading.options) if option.loaded == loaded]
            if places:
                place = max(places, key=lambda place: profile.log_priors[place] + 10 * likeness[0, place])
                best[loaded] = np.array([likeness[0, place], use[0, place] * loaded])
        if len(best) == 2:
            features.append(best[True] - best[False])
            truths.append(is_loaded)
    return np.array(features), np.array(truths, float)


def fit_mix(features: Floats, truths: Floats) -> Floats:
    """Logistic regression with both kinds weighted equally: the weights of topic and use, and the intercept."""
    inputs, targets = torch.from_numpy(np.column_stack([features, np.ones(len(truths))])), torch.from_numpy(truths)
    balance = torch.where(targets > 0, 1 / targets.mean(), 1 / (1 - targets.mean()))
    mix = torch.zeros(3, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([mix], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = functional.binary_cross_entropy_with_logits(inputs @ mix, targets, balance)
        value.backward()
        return value

    optimiser.step(loss)
    return mix.detach().numpy()


def balanced_accuracy(features: Floats, truths: Floats, mix: Floats) -> float:
    right = (features @ mix[:2] + mix[2] > 0) == truths
    return float(right[truths > 0].mean() + right[truths == 0].mean()) / 2
