"""How much topic and use should each count against a sense's prior, fitted on words the network never saw."""

import math
import random

import numpy as np
import torch
from torch.nn import functional

from enrich.context import USES, ContextModel, Floats
from enrich.ranking import Ranker
from enrich.readings import UNREACHABLE, Reading
from training.slots import Slot

INSULT = USES.index("insult")
# The gaps' labels are noisy, which shrinks fitted weights. Set by hand, with the constants of enrich/ranking.py.
CONFIDENCE = 1.8


def evidence(slots: list[Slot], model: ContextModel, ranker: Ranker, ambiguous: list[Reading]) -> tuple[Floats, Floats]:
    """For each slot, the evidence against its best plain sense and for its best loaded one; and whether it was loaded.

    A slot's word keeps its own senses of the right kind, and borrows rivals from a random ambiguous word.
    """
    features, truths = [], []
    for slot in slots:
        is_loaded = slot.use == INSULT
        if slot.reading is None or USES[slot.use] == "group":
            continue
        best = {}
        for reading, loaded in ((slot.reading, is_loaded), (random.choice(ambiguous), not is_loaded)):
            likeness = model.likeness(slot.window[None], ranker.profile(reading).topics[None])[0]
            options = enumerate(zip(reading.options, reading.priors, strict=True))
            merits = {
                place: math.log(prior) + 5 * likeness[place].sum()
                for place, (option, prior) in options
                if option.loaded == loaded and prior >= UNREACHABLE
            }
            if merits:
                best[loaded] = likeness[max(merits, key=merits.get)]
        if len(best) == 2:
            features.append([*-best[False], *best[True], model.tone(slot.window[None])[0][0, INSULT], 1])
            truths.append(is_loaded)
    return np.array(features), np.array(truths, float)


def fit_mix(features: Floats, truths: Floats) -> Floats:
    """Logistic regression with both kinds weighted equally."""
    inputs, targets = torch.from_numpy(features), torch.from_numpy(truths)
    balance = torch.where(targets > 0, 1 / targets.mean(), 1 / (1 - targets.mean()))
    mix = torch.zeros(features.shape[1], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([mix], max_iter=200, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = functional.binary_cross_entropy_with_logits(inputs @ mix, targets, balance)
        value.backward()
        return value

    optimiser.step(loss)
    return mix.detach().numpy()


def balanced_accuracy(features: Floats, truths: Floats, mix: Floats) -> float:
    right = (features @ mix > 0) == truths
    return float(right[truths > 0].mean() + right[truths == 0].mean()) / 2


def by_kind(mix: Floats) -> Floats:
    """A row of weights for plain senses and one for loaded. A group's name weighs its use as an insult does."""
    return CONFIDENCE * np.array([[mix[0], mix[1], mix[4], 0], mix[2:]])
