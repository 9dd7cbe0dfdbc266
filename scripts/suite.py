"""The suite of clinical tables, and the folds and gaps that every model meets in it."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from cgain.schema import Column, Flags, Schema, Values

FOLDS = 3
LARGE = 15_000  # above this many rows, only the first fold is run


@dataclass(frozen=True, eq=False)
class Case:
    schema: Schema
    values: Values
    outcome: Flags
    new_values: Values
    new_outcome: Flags


@lru_cache(maxsize=1)
def read(path: Path) -> tuple[Schema, Values, Flags]:
    """A CSV file whose last column is `outcome`. Text columns are categories."""
    frame = pd.read_csv(path)
    outcome = frame.pop("outcome").to_numpy() == 1
    schema = []
    for name, cells in frame.items():
        if pd.api.types.is_numeric_dtype(cells) and cells.nunique() != 2:
            schema.append(Column(name))
            continue
        codes, levels = pd.factorize(cells, sort=True)
        kind = "binary" if len(levels) == 2 else "categorical"
        schema.append(Column(name, kind, tuple(map(str, levels))))
        frame[name] = np.where(codes < 0, np.nan, codes)
    return tuple(schema), frame.to_numpy(float), outcome


def sizes(folder: Path) -> dict[str, int]:
    """Each table's rows, from the smallest table to the largest."""
    paths = [path for path in folder.glob("*.csv") if path.stem != "index"]
    rows = {path.stem: len(pd.read_csv(path, usecols=["outcome"])) for path in paths}
    return dict(sorted(rows.items(), key=lambda entry: entry[::-1]))


def set_aside(tables: list[str]) -> list[str]:
    """Every third table by size, from the second. No default was chosen on these."""
    return tables[1::3]


def folds_of(rows: int) -> range:
    return range(1 if rows > LARGE else FOLDS)


def hide(values: Values, rate: float, seed: int) -> Values:
    return np.where(np.random.default_rng(seed).random(values.shape) < rate, np.nan, values)


def case_of(path: Path, rate: float = 0.0, fold: int = 0) -> Case:
    schema, values, outcome = read(path)
    values = hide(values, rate, 11)
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=7).split(values, outcome)
    known, new = list(splits)[fold]
    return Case(schema, values[known], outcome[known], values[new], outcome[new])
