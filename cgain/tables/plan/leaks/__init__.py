"""Finding the columns that seem to come from after the outcome."""

from cgain.tables.plan.leaks.find import find_leaks, strongest_predictors
from cgain.tables.plan.leaks.old import leak_note, likely_leaks

__all__ = ["find_leaks", "leak_note", "likely_leaks", "strongest_predictors"]
