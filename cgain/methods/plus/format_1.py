"""Plus as 0.1.0 saved it: the networks alone, which took every gap for a real one."""

from typing import Any

import numpy as np

from cgain.methods.plus.contrasts import Contrasts
from cgain.methods.plus.gaps import GapRates
from cgain.sealed import Arrays, join_parts

EDGES = [-9.0, -1.9, -1.425, -0.95, -0.475, 0.0, 0.475, 0.95, 1.425, 1.9, 9.0]


def migrate(description: dict[str, Any], arrays: Arrays) -> tuple[dict[str, Any], Arrays]:
    """The state of a model that gives the same risks and imputations."""
    slope, intercept = arrays["calibration"]
    parts = {
        "contrasts": vars(Contrasts.of([])),
        "contrast_scores": {name: arrays[f"scores.{name}"][:0] for name in ("knots", "scores")},
        "gap_rates": vars(GapRates.all_real(len(np.unique(arrays["encoder.column"])))),
        "calibration": {"slopes": np.array([slope, 0, 0]), "intercept": np.array(intercept)},
    }
    kept = {name: array for name, array in arrays.items() if name != "calibration"}
    return {"edges": EDGES, "mask_input": description["mask_input"]}, kept | join_parts(parts)
