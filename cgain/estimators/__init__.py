"""The scikit-learn face of the methods, and the file that a trained model is saved in."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cgain.estimators.public import ClassifierGAIN, ClassifierGAINPlus, GAINImputer, load

__all__ = ["ClassifierGAIN", "ClassifierGAINPlus", "GAINImputer", "load"]


def __getattr__(name: str) -> Any:
    # Late, so that `cgain predict` opens a model without importing scikit-learn.
    if name in __all__:
        return getattr(import_module("cgain.estimators.public"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
