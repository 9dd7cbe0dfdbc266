"""The estimators, and `load`."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from cgain.errors import InputError
from cgain.estimators.base import TableEstimator
from cgain.estimators.classifier import TableClassifier
from cgain.estimators.inputs import as_frame
from cgain.estimators.parameters import estimator
from cgain.methods.paper.classifier_gain import ClassifierGAINMethod
from cgain.methods.paper.gain import GAINImputerMethod
from cgain.methods.plus.generator.method import PlusImputerMethod
from cgain.methods.plus.method import ClassifierGAINPlusMethod
from cgain.methods.registry import DEFAULT
from cgain.saved.model_file import load_model


@estimator
class ClassifierGAINPlus(TableClassifier):
    """Risks and filled gaps from an ensemble. Its defaults need no tuning: start with it.

    Examples
    --------
    >>> model = ClassifierGAINPlus(random_state=0).fit(X, y)
    >>> risk, filled = model.predict_risk(X), model.transform(X)

    Parameters
    ----------
    {shared parameters}
    """

    method = ClassifierGAINPlusMethod.name


@estimator
class ClassifierGAIN(TableClassifier):
    """The paper's model: a generator that fills gaps and a classifier, trained together.

    Examples
    --------
    >>> risk = ClassifierGAIN(epochs=5, alpha=5).fit(X, y).predict_risk(X)

    Parameters
    ----------
    k : int, default 1
        Updates of the generator and the classifier for each of the discriminator.
    alpha : float, default 20
        The weight of the reconstruction loss (the paper's Eq. 4).
    beta : float, default 1
        The weight of the classification loss (Eq. 5).
    hint_rate : float, default 0.9
        The share of the mask that the discriminator is told.
    {shared parameters}
    """

    method = ClassifierGAINMethod.name

    k: int | None = None
    alpha: float | None = None
    beta: float | None = None
    hint_rate: float | None = None


@estimator
class Classifier(TableClassifier):
    """Any method that `cgain fit --model` takes, by its name.

    Examples
    --------
    >>> risk = Classifier(method="simple", epochs=5).fit(X, y).predict_risk(X)

    Parameters
    ----------
    method : str, default "classifier_gain_plus"
        The method's name.
    {shared parameters}
    """

    method: str = DEFAULT


class TableImputer(TableEstimator):
    """An estimator that needs no outcome."""

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Learn from a DataFrame or an array X, with gaps. y is ignored.

        Rows that share a value of `groups` are one patient, and stay together in training.
        """
        frame = as_frame(X, self)
        if len(frame) < 2:
            raise InputError("X has 1 sample, which is too few to learn from.")
        self._fit(X, frame, None, None, groups)
        return self


@estimator
class GAINImputer(TableImputer):
    """GAIN alone: it fills the gaps in new rows, and needs no outcome.

    Examples
    --------
    >>> filled = GAINImputer(epochs=5).fit_transform(X)

    Parameters
    ----------
    {shared parameters}
    """

    method = GAINImputerMethod.name


@estimator
class PlusImputer(TableImputer):
    """Plus's generator alone: it fills gaps, or draws them with `sample`, and needs no outcome.

    It has no settings, so `epochs`, `batch_size` and `learning_rates` do nothing.

    Examples
    --------
    >>> filled = PlusImputer(random_state=0).fit(X).sample(X, draws=20)[0]

    Parameters
    ----------
    {shared parameters}
    """

    method = PlusImputerMethod.name


def load(path: str | PathLike[str]) -> Any:
    """The fitted estimator in a file that `save` or `cgain fit` wrote. It runs on the CPU."""
    saved = load_model(Path(path))
    kinds = ClassifierGAIN, ClassifierGAINPlus, GAINImputer, PlusImputer
    own = {kind.method: kind() for kind in kinds}
    return own.get(saved.method, Classifier(method=saved.method))._restore(saved)
