"""The parameters that the estimators share, as `help` explains them."""

from dataclasses import dataclass
from inspect import cleandoc
from typing import TypeVar, dataclass_transform

Kind = TypeVar("Kind")

PARAMETERS = """
    epochs : int, optional
        Passes over the training rows. This and the next default to what suits the table's size.
    batch_size : int, optional
        Rows in each training step.
    learning_rates : list of float, optional
        The rates to choose from, on held-out rows.
    settings : dict, optional
        Any other of the method's settings, such as ``{"dropout": 0.2}``.
    columns : path, dict or Plan, optional
        A column plan: the YAML that `cgain inspect` writes, another model's `plan_`, or a dict
        with the YAML's keys, such as ``{"pressor": {"values": ["NA"]}}``.
    positive : optional
        The value of y that is the event. Needed to save a model unless it is 1, yes or True.
    types : dict, optional
        Columns that are stated to be "numeric", "binary" or "categorical", such as
        ``{"ward": "categorical"}``. It also keeps a column that would be left out.
    missing_codes : list, optional
        Further values that mark a gap, such as ``[-999, "hemolysed", "chol=0"]``.
    decimal : {".", ","}, optional
        The decimal mark of numbers that are held as text.
    accept : list of str, optional
        Columns that new patients may have in ranges or spellings unlike those in training.
    accelerator : {"auto", "cpu", "gpu"}, default "auto"
        Where it trains. Prediction runs on the CPU.
    random_state : int, RandomState or None
        The seed. None gives another model each time.

    Attributes
    ----------
    plan_ : Plan
        How each column is read, and why. ``plan_["age"]`` is one column's entry.
    schema_ : tuple of Column
        Each feature's name, type and categories.
    left_out_ : dict
        The columns that are no features, and why.
    notes_ : list of str
        What else to know of how X was read.
    likely_leaks_ : dict
        The features that seem to come from after the outcome, and the evidence.
    strongest_ : dict
        The features that predict best alone, and their AUROCs.
    """


@dataclass_transform(kw_only_default=True, eq_default=False)
def estimator(kind: type[Kind]) -> type[Kind]:
    """Make a class's fields its parameters, and explain the shared ones in its docstring."""
    text = cleandoc(kind.__doc__ or "")
    kind.__doc__ = text.replace("{shared parameters}", cleandoc(PARAMETERS))
    return dataclass(kw_only=True, repr=False, eq=False)(kind)
