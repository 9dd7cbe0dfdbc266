"""Which real patients make the paper's sepsis table, and which are kept unseen."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.data.splitting.splits import hold_out
from cgain.schema import Flags, Indices

SET_ASIDE = 0.15
PUBLIC_SEPTIC = 2884  # septic patients in the table built from all the public files
PAPER_SEPTIC, PAPER_OTHERS = 5808, 4779  # the rows of the paper's table
MOST_SEPTIC = round(PUBLIC_SEPTIC * (1 - SET_ASIDE))


def blends_first(cohort: Cohort, protocol: str) -> bool:
    """Whether SMOTE comes before the split, which leaks."""
    return protocol == "paper" and cohort.name == "sepsis"


def choose_patients(outcome: Flags, septic: int, seed: int) -> tuple[Indices, Indices, int]:
    """The table's real rows, the unseen rows, and how many septic rows SMOTE must add.

    With part of the public data, every count shrinks with the number of septic patients.
    """
    scale = int(outcome.sum()) / PUBLIC_SEPTIC
    rest, aside = hold_out(outcome, None, SET_ASIDE, seed)
    others, spare_others = np.split(
        np.random.default_rng([seed, 1]).permutation(rest[~outcome[rest]]),
        [round(PAPER_OTHERS * scale)],
    )
    blended, spare = np.split(
        np.random.default_rng([seed, 2]).permutation(rest[outcome[rest]]),
        [max(round(septic * scale), 2)],
    )
    # Spare patients join the unseen ones in the cohort's own proportion.
    odds = outcome.sum() / (~outcome).sum()
    spare = spare[: int(len(spare_others) * odds)]
    unseen = np.concatenate([aside, spare, spare_others[: round(len(spare) / odds)]])
    short = round(len(others) * PAPER_SEPTIC / PAPER_OTHERS) - len(blended)
    return np.union1d(blended, others), np.sort(unseen), max(short, 0)
