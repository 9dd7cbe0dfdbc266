"""Scoring every replica on its own development rows."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from cgain.metrics import auroc, macro_f1
from cgain.training.batches import Batch
from cgain.training.settings import HIDDEN_SHARE
from cgain.training.stack import Scores, Stack

TIE_BREAK = 1e-9  # below any step of AUROC


def assess_risks(
    stack: Stack, logits_of: Callable[[Batch], Tensor], selection: str
) -> tuple[np.ndarray, Scores]:
    """Each replica's merit by `selection`, which is auroc or log_loss, and its scores."""
    blocks = [logits_of(batch)[:, 0] for batch in stack.development.in_order()]
    all_logits = torch.cat(blocks, 1).cpu().double()
    scores = {name: np.empty(len(all_logits)) for name in ("auroc", "macro_f1", "log_loss")}
    for rows in dict.fromkeys(replica.development for replica in stack.replicas):
        own = [index for index, replica in enumerate(stack.replicas) if replica.development is rows]
        outcome = rows.outcome
        logits = all_logits[own, : len(outcome)]
        signed = logits * torch.from_numpy(np.where(outcome, -1.0, 1.0))
        errors = torch.nn.functional.softplus(signed).numpy()
        scores["log_loss"][own] = np.average(errors, 1, rows.weight)
        risk = logits.sigmoid().nan_to_num(0.5).numpy()  # log loss alone marks a diverged replica
        scores["auroc"][own] = auroc(outcome, risk, rows.weight)
        scores["macro_f1"][own] = macro_f1(outcome, risk)
    if selection == "log_loss":
        return -scores["log_loss"], scores
    return np.nan_to_num(scores["auroc"], nan=0.5) - TIE_BREAK * scores["log_loss"], scores


def assess_imputations(
    stack: Stack, complete: Callable[[Tensor, Tensor], Tensor]
) -> tuple[np.ndarray, Scores]:
    """The error on a fixed fifth of the observed development cells, hidden for the purpose."""
    cells = np.random.default_rng(0)
    squares, counts = [], []
    for x, mask, _ in stack.development.in_order():
        hidden = mask * torch.from_numpy(cells.random(x.shape[1:]) < HIDDEN_SHARE).to(x.device)
        shown = mask - hidden
        squares.append(((complete(x * shown, shown) - x) * hidden).square().sum(1))
        counts.append(hidden.sum(1))
    square, count = (torch.cat(blocks, 1).cpu().numpy() for blocks in (squares, counts))
    sizes = enumerate(stack.development.sizes)
    error = np.sqrt([square[i, :n].sum() / max(count[i, :n].sum(), 1) for i, n in sizes])
    return -error, {"imputation_rmse": error}
