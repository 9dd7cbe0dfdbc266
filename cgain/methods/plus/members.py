"""Training Plus's networks, one member for each inner fold."""

import numpy as np
import torch

from cgain.data.encoding import Features
from cgain.errors import TrainingError
from cgain.methods.inner_folds import InnerFolds
from cgain.methods.plus.ensemble import Ensemble
from cgain.methods.plus.preparation import Preparation
from cgain.methods.plus.settings import PlusSettings
from cgain.methods.plus.training import Member, PlusModule
from cgain.training.context import Context
from cgain.training.forward import weights_of
from cgain.training.loop import train
from cgain.training.replica import Rows

MOST_JUDGED = 4096  # of each member's held-out rows, after each epoch


def fit_networks(
    scores: Features,
    prepare: Preparation,
    folds: InnerFolds,
    fold: int,
    seed: int,
    settings: PlusSettings,
    context: Context,
) -> tuple[Ensemble, dict[str, float]]:
    """The ensemble, and what was chosen. `scores` are the encoder's features', with their gaps."""
    encoder, rates = prepare.encoder, settings.learning_rates
    rows = Rows(scores, folds.outcome, folds.weight)
    shape = settings.shape(len(rows), encoder.width, encoder.numeric)

    def trained(place: int) -> PlusModule:
        rng, members = np.random.default_rng([seed, 1]), []
        for index, (own, held) in enumerate(folds):
            judged = rng.permutation(held if len(held) else own)[:MOST_JUDGED]
            development = rows.take(judged)
            members.append(Member(fold, seed, rates[place], rows, development, shape, own, index))
        stack = PlusModule(members, settings, encoder.column, torch.from_numpy(prepare.precision))
        train(stack, context.during(place / len(rates), (place + 1) / len(rates)))
        return stack

    stack = max(map(trained, range(len(rates))), key=lambda stack: stack.best_merit[0])
    if not np.isfinite(stack.best_merit[0]):
        raise TrainingError(f"training diverged at the learning rates {rates}. Try lower ones.")
    edges = list(stack.members.layout.edges)
    networks = Ensemble(weights_of(stack.averaged), edges, encoder.numeric, settings.mask_input)
    chosen = {"learning_rate": stack.replicas[0].learning_rate, "epoch": float(stack.best_epoch[0])}
    return networks, chosen
