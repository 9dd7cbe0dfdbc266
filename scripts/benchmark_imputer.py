"""GAINImputer on its defaults against the mean and MICE, on cells hidden in new rows.

    python scripts/benchmark_imputer.py physionet2012.csv --target In-hospital_death

For each seed, the imputers are fitted on 80% of the rows with their real gaps. A fifth of the
observed numeric cells of the other rows are then hidden. Errors are in units of each column's
standard deviation in the training rows.
"""

import argparse
import time

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from cgain import GAINImputer
from cgain.data.encoding import Encoder
from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.methods.paper.chained_equations import ChainedImputer
from cgain.methods.paper.mice import MiceMethod
from cgain.schema import Column, Flags, Values
from cgain.tables.wording import COMMAND

TEST_SHARE = HIDDEN_SHARE = 0.2


def by_mean(train: Values, test: Values, seed: int) -> Values:
    return SimpleImputer(keep_empty_features=True).fit(train).transform(test)


def by_mice(train: Values, test: Values, seed: int) -> Values:
    """The sweep's MICE, on the sweep's scaling."""
    encoder = Encoder.fit(tuple(Column(f"x{i}") for i in range(train.shape[1])), train)
    method = MiceMethod()
    imputer = ChainedImputer(method.max_rounds, method.tolerance).fit(encoder.encode(train))
    return encoder.fill(test, imputer.transform(encoder.encode(test)))


def by_gain(train: Values, test: Values, seed: int) -> Values:
    return GAINImputer(random_state=seed).fit(train).transform(test)


def hide_numbers(values: Values, numeric: Flags, random: np.random.Generator) -> Values:
    return np.where((random.random(values.shape) < HIDDEN_SHARE) & numeric, np.nan, values)


def standardised_errors(train: Values, truth: Values, shown: Values, filled: Values) -> Values:
    """On the cells hidden from `shown`, in the training rows' standard deviations."""
    spread = np.broadcast_to(pd.DataFrame(train).std(ddof=0), truth.shape)
    hidden = np.isnan(shown) & ~np.isnan(truth) & (spread > 0)
    return (filled - truth)[hidden] / spread[hidden]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("file")
    parser.add_argument("--target", required=True, help="the outcome, which no imputer sees")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    cohort = read_table_cohort(DataSettings("table", arguments.file, arguments.target), COMMAND)
    numeric = np.array([column.kind == "numeric" for column in cohort.schema])

    results = []
    for seed in range(arguments.seeds):
        random = np.random.default_rng(seed)
        rows = random.permutation(cohort.values)
        truth, train = np.split(rows, [int(TEST_SHARE * len(rows))])
        test = hide_numbers(truth, numeric, random)
        for name, impute in {"mean": by_mean, "MICE": by_mice, "GAINImputer": by_gain}.items():
            start = time.process_time()
            filled = impute(train, test, seed)
            seconds = time.process_time() - start
            errors = standardised_errors(train, truth, test, filled)
            results.append((name, np.sqrt(np.mean(errors**2)), np.abs(errors).mean(), seconds))
    table = pd.DataFrame(results, columns=["imputer", "RMSE", "MAE", "CPU seconds"])
    print(table.groupby("imputer", sort=False).agg(["mean", "std"]).round(3).to_string())


if __name__ == "__main__":
    main()
