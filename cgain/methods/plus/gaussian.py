"""Fitting the generator's first layer, which takes the features for jointly normal."""

import numpy as np
import torch
from torch import Tensor

from cgain.data.encoding import Features
from cgain.methods.plus.forward import conditional_mean
from cgain.methods.plus.privacy import FEWEST_PATIENTS, patients_apart
from cgain.schema import Indices

ROUNDS = 12
MOST_LINKED = 400  # features, since the cost grows with their square
MOST_CELLS = 400_000  # of the sample from which the covariance is estimated
FEWEST_ROWS = 2000
LEAST_RIDGE = 0.01


def fit_precision(features: Features, patients: Indices, rng: np.random.Generator) -> Tensor:
    """The inverse covariance of centred features with gaps, by stochastic EM.

    The ridge grows with the features for each row, which keeps wide tables and columns with few
    values from being overfitted.
    """
    features = features[:, :MOST_LINKED]
    width = features.shape[1]
    rows = rng.permutation(len(features))[: max(MOST_CELLS // width, FEWEST_ROWS)]
    known = (~np.isnan(features[rows])).sum(0)
    ridge = torch.tensor(LEAST_RIDGE + width / np.maximum(known, 1)).diag()
    x = torch.from_numpy(features[np.resize(rows, max(len(rows), FEWEST_ROWS))].T.copy())[None]
    x, mask = x.nan_to_num(0), (x == x).float()
    variance = (x * x).sum(2)[0] / mask.sum(2)[0].clamp(min=1)
    covariance = variance.double().diag()
    apart = patients_apart(features[rows].T, ~np.isnan(features[rows].T), patients[rows])
    common = torch.from_numpy(apart >= FEWEST_PATIENTS)
    linked = torch.outer(common, common).fill_diagonal_(True)
    for _ in range(ROUNDS):
        root = torch.linalg.cholesky(covariance + ridge)
        draw = root.float() @ torch.from_numpy(rng.standard_normal(x.shape, np.float32))
        precision = torch.cholesky_inverse(root).float()
        filled = (draw + conditional_mean(precision, x - draw * mask, mask))[0]
        filled *= (variance / (filled * filled).mean(1).clamp(min=1e-12)).sqrt()[:, None]
        covariance = (filled @ filled.T).double() * linked / filled.shape[1]
    return torch.linalg.inv(covariance + ridge).float().contiguous()
