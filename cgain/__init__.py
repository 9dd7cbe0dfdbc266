"""Classifier-GAIN: risk models for clinical tables with gaps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgain.errors import DataWarning

if TYPE_CHECKING:
    from cgain.estimators.public import (
        Classifier,
        ClassifierGAIN,
        ClassifierGAINPlus,
        GAINImputer,
        PlusImputer,
        load,
    )

__all__ = [
    "Classifier",
    "ClassifierGAIN",
    "ClassifierGAINPlus",
    "DataWarning",
    "GAINImputer",
    "PlusImputer",
    "load",
]


def __getattr__(name: str) -> Any:
    # Late, so that `cgain --help` and the commands never pay for scikit-learn.
    if name in __all__:
        return getattr(import_module("cgain.estimators.public"), name)
    raise AttributeError(f"module 'cgain' has no attribute {name!r}")
