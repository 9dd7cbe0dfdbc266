"""Fitting the generator and its guide together, by data augmentation."""

from itertools import pairwise

import numpy as np

from cgain.methods.plus.generator.exclusions import Exclusions
from cgain.methods.plus.generator.gibbs import Chain, Parameters
from cgain.methods.plus.generator.guidance import Guidance
from cgain.methods.plus.generator.guide import Terms
from cgain.methods.plus.generator.margins import Margins
from cgain.methods.plus.generator.mixture import Mixture
from cgain.methods.plus.generator.model import Generator
from cgain.methods.plus.generator.normal import FAR, Floats, Truncated
from cgain.methods.plus.privacy import FEWEST_PATIENTS, patients_apart
from cgain.schema import MIN_CELL, Flags, Indices, Schema, Values
from cgain.training.replica import shuffled

MEMBERS = 20
MOST_IN_A_BLOCK = 128  # latents in one mixture; blocks are independent of each other
MOST_LINKED = 512  # latents in all blocks; any others are drawn each from its own margin
MOST_CELLS, FEWEST_ROWS = 300_000, 2_000  # of the sample that is learnt from
# The sweeps between members are as many as visit this many cells. A latent's overhead is in rows.
EFFORT, OVERHEAD = 120_000, 1500
LEAST_STRIDE, MOST_STRIDE, WARM_UP = 2, 5, 10  # the warm-up is in strides


def fit_generator(
    schema: Schema,
    values: Values,
    outcome: Flags | None,
    patients: Indices,
    seed: int,
    weight: Values | None = None,
) -> Generator:
    """With an outcome, the gaps are completed in its light, so they may depend on it."""
    rng = np.random.default_rng([seed, 2])
    _, patients, visits = np.unique(patients, return_inverse=True, return_counts=True)
    fewest = round(MIN_CELL * len(values) / len(visits))
    margins = Margins.fit(schema, values, fewest)
    sample = rng.permutation(len(values))[: max(MOST_CELLS // len(margins.latents), FEWEST_ROWS)]
    # Repeated rows carry the weights. What must rest on `fewest` rows is found without repeats.
    rows = sample if weight is None else sample[shuffled(rng, len(sample), weight[sample])]
    patients = patients[rows]
    shares = 1 / np.bincount(patients)[patients]

    low, high = margins.bounds(values[rows])
    centres = np.where(low < high, Truncated.between(low, high).moments()[0], low)
    seen = high - low < 2 * FAR
    linked = _choose_linked(centres, seen, patients, None if outcome is None else outcome[rows])
    scores, columns = centres[linked], np.unique(margins.columns[linked])
    count = -(-len(linked) // MOST_IN_A_BLOCK)
    blocks = [slice(*ends) for ends in pairwise(np.linspace(0, len(linked), count + 1).astype(int))]
    chains = [Chain(scores[b], low[linked[b]], high[linked[b]], shares, rng) for b in blocks]
    guidance, terms = None, None
    if outcome is not None:
        terms, scales = Terms.choose(schema, values[sample], outcome[sample], columns, 2 * fewest)
        guidance = Guidance(
            margins, linked, terms, scales, values[rows], outcome[rows], scores, rng
        )

    cells = max(len(linked), 1) * (len(rows) + OVERHEAD)
    stride = min(max(EFFORT // cells, LEAST_STRIDE), MOST_STRIDE)
    kept, coefficients = [], []
    for sweep in range(1 - WARM_UP * stride, MEMBERS * stride + 1):
        parameters = [chain.step() for chain in chains]
        guide = guidance.step() if guidance else np.zeros(0, np.float32)
        if sweep > 0 and sweep % stride == 0:
            kept.append(parameters)
            coefficients.append(guide)
    mixtures = (_mixture(linked[b], own) for b, *own in zip(blocks, *kept, strict=True))
    exclusions = Exclusions.find(schema, values[sample], columns, fewest)
    return Generator(margins, tuple(mixtures), exclusions, terms, np.array(coefficients))


def _mixture(latents: Indices, members: list[Parameters]) -> Mixture:
    weights = np.array([each.weights for each in members], np.float32)
    roots = np.linalg.inv([each.whiteners for each in members])
    return Mixture(latents, weights, np.array([each.means for each in members]), roots)


def _choose_linked(
    centres: Floats, seen: Flags, patients: Indices, outcome: Flags | None
) -> Indices:
    """The latents to model jointly, related ones together; of too many, the most telling."""
    varied = patients_apart(centres, seen, patients)
    candidates = (varied >= FEWEST_PATIENTS).nonzero()[0]
    merit = varied if outcome is None else np.abs(centres @ (outcome - outcome.mean()))
    linked = candidates[np.argsort(-merit[candidates], kind="stable")[:MOST_LINKED]]
    if len(linked) <= MOST_IN_A_BLOCK:
        return np.sort(linked)
    from scipy.cluster.hierarchy import leaves_list, linkage

    distances = 1 - np.abs(np.corrcoef(centres[linked]))[np.triu_indices(len(linked), 1)]
    return linked[leaves_list(linkage(distances, "average"))]
