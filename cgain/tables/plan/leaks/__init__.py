"""Finding the columns that seem to come from after the outcome."""

from cgain.tables.plan.leaks.find import find_leaks, strongest_predictors

__all__ = ["find_leaks", "strongest_predictors"]
