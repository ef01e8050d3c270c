"""A small network that tells from the words around a gap whether it holds a thing, an insult or a group's name."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn
from torch.nn import functional

from enrich.context import AROUND, FAR, GROUP, INSULT, NEAR, USES
from training.slots import Slot

TRAITS, TONES, HIDDEN = 16, 8, 48
EPOCHS = 6
BATCH = 512


class Network(nn.Module):
    """The same sums as ContextModel.tone. Words reach it through their vectors, so rare ones generalise."""

    def __init__(self, vectors: NDArray[np.float32], people: int) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors) * 8
        self.people = people
        self.projection = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(vectors.shape[1], 64), nn.Tanh(), nn.Linear(64, TRAITS + TONES)
        )
        self.insult = nn.Parameter(torch.zeros(TRAITS + TONES))
        self.hidden = nn.Linear(2 * NEAR * TRAITS + TONES, HIDDEN)
        self.output = nn.Linear(HIDDEN, len(USES))

    def tables(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """A group's name acts in the sentence as "people" does, and has no tone at all."""
        values = self.projection(self.vectors[torch.where(rows == GROUP, self.people, rows)])
        values = torch.where((rows == INSULT)[:, None], self.insult, values)
        return values[:, :TRAITS] * (rows >= GROUP)[:, None], values[:, TRAITS:] * (rows > GROUP)[:, None]

    def forward(self, windows: torch.Tensor) -> torch.Tensor:
        windows = windows[:, FAR - AROUND : FAR + AROUND]
        rows, places = windows.unique(return_inverse=True)
        traits, tones = self.tables(rows)
        near = traits[places[:, AROUND - NEAR : AROUND + NEAR]].flatten(1)
        tone = tones[places].sum(1) / ((windows > GROUP).sum(1, keepdim=True) + 4).sqrt()
        hidden = functional.relu(self.hidden(torch.hstack([near, tone])))
        return self.output(functional.dropout(hidden, 0.2, self.training))


def train_uses(vectors: NDArray[np.float32], people: int, slots: list[Slot]) -> dict[str, NDArray[np.float16]]:
    windows = torch.from_numpy(np.array([slot.window for slot in slots], np.int64))
    uses = torch.tensor([slot.use for slot in slots])
    network = Network(vectors, people)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 4e-3, total_steps=EPOCHS * (len(slots) // BATCH + 1))
    balance = 1 / uses.bincount().float()  # so that the output is evidence, free of how common each use was
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(slots)).split(BATCH):
            loss = functional.cross_entropy(network(_cropped(windows[batch])), uses[batch], weight=balance)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    traits, tones = network.eval().tables(torch.arange(len(vectors)))
    arrays = {
        "traits": traits, "tones": tones, "hidden": network.hidden.weight.T, "hidden_bias": network.hidden.bias,
        "output": network.output.weight.T, "output_bias": network.output.bias,
    }  # fmt: skip
    return {name: array.detach().numpy().astype(np.float16) for name, array in arrays.items()}


def _cropped(windows: torch.Tensor) -> torch.Tensor:
    """Cut each side short at random and blank some words, so that neither length nor an unknown word is a clue."""
    distance = torch.cat([torch.arange(FAR, 0, -1), torch.arange(1, FAR + 1)])
    reach = torch.randint(0, 3 * AROUND, (len(windows), 2)).repeat_interleave(FAR, 1)
    return windows * (distance <= reach) * (torch.rand(windows.shape) > 0.08)
