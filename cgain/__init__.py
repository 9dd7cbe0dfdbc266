"""Classifier-GAIN: risk models for clinical tables with gaps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cgain.estimators import ClassifierGAIN, ClassifierGAINPlus, GAINImputer, load

__all__ = ["ClassifierGAIN", "ClassifierGAINPlus", "GAINImputer", "load"]


def __getattr__(name: str) -> Any:
    # Late, so that `cgain --help` and the report never pay for torch.
    if name in __all__:
        return getattr(import_module("cgain.estimators"), name)
    raise AttributeError(f"module 'cgain' has no attribute {name!r}")
