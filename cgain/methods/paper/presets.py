"""What the paper's Table 3 and Appendix B give all four of its methods."""

from typing import Any

from cgain.methods.interface import Presets


def appendix_b(sepsis: dict[str, Any], ucsf: dict[str, Any]) -> Presets:
    """The classifier's settings for B.1 and B.2, with a method's own on top.

    Only sepsis has enough positive development rows to choose an epoch by AUROC.
    """
    return {
        "sepsis": {
            "epochs": 30,
            "batch_size": 128,
            "classifier_hidden": [128, 64],
            "selection": "auroc",
        }
        | sepsis,
        "ucsf": {"epochs": 30, "batch_size": 16, "classifier_hidden": [32, 16]} | ucsf,
    }
