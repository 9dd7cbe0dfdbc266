"""Single imputation: each imputer's error on cells hidden in new rows.

    python scripts/benchmark_imputer.py physionet2012.csv gusto.csv --target outcome

For each seed, the imputers are fitted on 80% of the rows with their real gaps. A fifth of the
observed numeric cells of the other rows are then hidden. Errors are in units of each column's
standard deviation in the training rows. For the generator's ranges, 60% of all cells are hidden.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer

from cgain.data.cohort import Cohort
from cgain.data.encoding import Encoder
from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.methods.paper.chained_equations import ChainedImputer
from cgain.methods.paper.mice import MiceMethod
from cgain.methods.plus.generator.model import Generator
from cgain.methods.registry import METHODS
from cgain.saved.draws import generator_of
from cgain.saved.fit import fit_model
from cgain.schema import Flags, Schema, Values
from cgain.tables.wording import COMMAND
from cgain.training.context import Context

TEST_SHARE = HIDDEN_SHARE = 0.2
MOSTLY_HIDDEN, RANGED_ROWS, DRAWS = 0.6, 500, 99
FITTED = ("gain_imputer", "plus_imputer", "classifier_gain_plus")


def by_mean(train: Values, test: Values) -> Values:
    return SimpleImputer(keep_empty_features=True).fit(train).transform(test)


def by_mice(schema: Schema, train: Values, test: Values) -> Values:
    """The sweep's MICE, on the sweep's scaling."""
    encoder = Encoder.fit(schema, train)
    method = MiceMethod()
    imputer = ChainedImputer(method.max_rounds, method.tolerance).fit(encoder.encode(train))
    return encoder.fill(test, imputer.transform(encoder.encode(test)))


def hide_numbers(values: Values, numeric: Flags, random: np.random.Generator) -> Values:
    return np.where((random.random(values.shape) < HIDDEN_SHARE) & numeric, np.nan, values)


def standardised_errors(train: Values, truth: Values, shown: Values, filled: Values) -> Values:
    """On the cells hidden from `shown`, in the training rows' standard deviations."""
    spread = np.broadcast_to(pd.DataFrame(train).std(ddof=0), truth.shape)
    hidden = np.isnan(shown) & ~np.isnan(truth) & (spread > 0)
    return (filled - truth)[hidden] / spread[hidden]


def coverage(
    generator: Generator, truth: Values, numeric: Flags, random: np.random.Generator
) -> float:
    """How often a hidden number lies in the middle 90% of its draws, with ties broken by lot."""
    shown = np.where(random.random(truth.shape) < MOSTLY_HIDDEN, np.nan, truth)
    hidden = np.isnan(shown) & ~np.isnan(truth) & numeric
    drawn, real = generator.sample(shown, DRAWS, independent=True)[:, hidden], truth[hidden]
    ranks = (drawn < real).sum(0) + random.random(len(real)) * ((drawn == real).sum(0) + 1)
    return 100 * np.mean(np.abs(ranks / (DRAWS + 1) - 0.5) < 0.45)


def score_split(cohort: Cohort, seed: int) -> dict[str, float]:
    numeric = np.array([column.kind == "numeric" for column in cohort.schema])
    random, count = np.random.default_rng(seed), len(cohort.values)
    held, kept = np.split(random.permutation(count), [int(TEST_SHARE * count)])
    truth, train = cohort.values[held], cohort.values[kept]
    test = hide_numbers(truth, numeric, random)
    filled = {"mean": by_mean(train, test), "MICE": by_mice(cohort.schema, train, test)}
    training = Cohort("table", cohort.schema, train, cohort.outcome[kept], cohort.target, ())
    others = {}
    for name in FITTED:
        start = time.process_time()
        saved = fit_model(METHODS[name](), training, seed, Context("cpu"))
        if name == "plus_imputer":
            others["its fit, CPU s"] = time.process_time() - start
            ranged = truth[:RANGED_ROWS]
            others["its 90% ranges"] = coverage(generator_of(saved), ranged, numeric, random)
        filled[name] = saved.model.impute(test)
    errors = {name: standardised_errors(train, truth, test, each) for name, each in filled.items()}
    return {name: np.sqrt(np.mean(each**2)) for name, each in errors.items()} | others


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", metavar="file")
    parser.add_argument("--target", required=True, help="the outcome; no test row's is seen")
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    results = {}
    for file in arguments.files:
        settings = DataSettings("table", file, arguments.target, keep_all=True)
        cohort = read_table_cohort(settings, COMMAND)
        splits = [score_split(cohort, seed) for seed in range(arguments.seeds)]
        results[Path(file).stem] = pd.DataFrame(splits).mean()
    print("Each imputer's RMSE, and two more figures of plus_imputer")
    print(pd.DataFrame(results).T.round(3).to_string())


if __name__ == "__main__":
    main()
