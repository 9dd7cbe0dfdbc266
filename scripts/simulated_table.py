"""The simulated table, of any size, on which the speed benchmarks run."""

import numpy as np
import pyarrow as pa
import pyarrow.csv


def simulate(rows: int, columns: int, seed: int, categories: int = 4) -> pa.Table:
    """Correlated numbers, some skewed; a fifth binary; one text column; 15% gaps."""
    fixed, rng = np.random.default_rng(columns), np.random.default_rng(seed)
    causes = rng.normal(size=(rows, 6))
    x = causes @ fixed.normal(size=(6, columns)) / 2.5 + rng.normal(size=(rows, columns))
    outcome = causes[:, 0] + causes[:, 1] * causes[:, 2] + rng.logistic(size=rows) > 2
    table = {}
    for index, cells in enumerate(np.ascontiguousarray(x.T)):
        if index == 0:  # the categories are equally common
            names = np.array([f"ward {number}" for number in range(categories)])
            cells = names[cells.argsort().argsort() * categories // rows]
        elif index % 5 == 0:
            cells = (cells > 0.5).astype(int)
        else:
            cells = (np.exp(cells / 2) if index % 3 == 0 else 80 + 10 * cells).round(2)
        table[f"x{index}"] = pa.array(cells, mask=rng.random(rows) < 0.15)
    return pa.table(table | {"died": outcome.astype(int)})
