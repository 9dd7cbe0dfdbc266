"""Multiple imputation beside R's mice: coverage of Rubin's 95% intervals, bias, and time.

    python scripts/benchmark_coverage.py FOLDER --work outputs/coverage

The complete rows of a real table are the population. Each sample is 1,500 of them, drawn with
replacement. In four of its seven columns 30% of the cells are then hidden, more often in older
patients and in those with the outcome. Logistic regressions are pooled over 20 draws and held
against the same regressions on the population. Running again resumes.
"""

import argparse
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import optimize, stats
from scipy.special import expit
from threadpoolctl import threadpool_limits

from cgain import ClassifierGAINPlus
from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.methods.plus.generator.fit import fit_generator
from cgain.schema import Column, Values
from cgain.tables.wording import COMMAND

ROWS, DRAWS, HIDDEN = 1500, 20, 0.3
# The last three are Plus's generator: with its guide, with no outcome, and with it as a column.
METHODS = ("no gaps", "mice", "guided", "unguided", "as a column")


@dataclass(frozen=True)
class Population:
    name: str
    complete: tuple[str, ...]  # the first is the age
    hidden: tuple[str, ...]
    bend: str
    interaction: tuple[str, str]


POPULATIONS = (
    Population(  # the generator's settings were chosen on this one
        "physionet2012",
        ("Age", "Temp_first", "Creatinine_first"),
        ("GCS_first", "BUN_first", "HR_first", "CSRU"),
        "BUN_first",
        ("BUN_first", "CSRU"),
    ),
    Population(
        "gusto",
        ("age", "ste", "sex"),
        ("sysbp", "pulse", "weight", "pmi"),
        "sysbp",
        ("age", "sysbp"),
    ),
)


def read_population(folder: Path, population: Population) -> pd.DataFrame:
    table = pd.read_csv(folder / f"{population.name}.csv")
    table = table[[*population.complete, *population.hidden, "outcome"]].dropna()
    words = table.select_dtypes(exclude="number")
    return table.assign(**{name: pd.factorize(words[name], sort=True)[0] for name in words}) * 1.0


def draw_sample(
    table: pd.DataFrame, population: Population, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sample whole, and with its gaps."""
    rng = np.random.default_rng(seed)
    whole = table.iloc[rng.integers(len(table), size=ROWS)].reset_index(drop=True)
    odds = 0.8 * stats.zscore(whole[population.complete[0]].to_numpy()) + whole.outcome.to_numpy()
    shift = optimize.brentq(lambda shift: expit(odds + shift).mean() - HIDDEN, -9, 9)
    sample = whole.copy()
    for name in population.hidden:
        sample[name] = sample[name].mask(rng.random(ROWS) < expit(odds + shift))
    return whole, sample


def designs(tables: Values, population: Population) -> dict[str, dict[str, Values]]:
    """Each regression's terms. `tables` is (draws, rows, columns), with the outcome last."""
    names = [*population.complete, *population.hidden]
    linear = dict(zip(names, np.moveaxis(tables[..., :-1], 2, 0), strict=True))
    first, second = population.interaction
    curved = {"bend": linear[population.bend] ** 2, "interaction": linear[first] * linear[second]}
    return {"linear": linear, "curved": linear | curved}


def regress(terms: Values, outcome: Values) -> tuple[Values, Values]:
    """Each table's logistic coefficients, less the intercept, and their variances."""
    x = np.concatenate([np.ones_like(terms[..., :1]), terms], 2)
    coefficients = np.zeros((len(x), x.shape[2], 1))
    signs = 2 * outcome[..., None] - 1

    def deviance(coefficients: Values) -> Values:
        return np.logaddexp(0, -signs * (x @ coefficients)).sum(1, keepdims=True)

    while True:
        risk = expit(x @ coefficients)
        covariance = np.linalg.inv(x.mT @ (x * risk * (1 - risk)))
        step, before = covariance @ x.mT @ (outcome[..., None] - risk), deviance(coefficients)
        if np.abs(step).max() < 1e-4:
            return coefficients[:, 1:, 0], covariance.diagonal(0, 1, 2)[:, 1:]
        while (worse := deviance(coefficients + step) > before + 1e-9).any():
            step = np.where(worse, step / 2, step)
        coefficients += step


def pool(estimates: Values, variances: Values) -> tuple[Values, Values, Values]:
    """Rubin's rules: the estimate, its standard error, and half the width of its 95% interval."""
    draws = len(estimates)
    between = (1 + 1 / draws) * estimates.var(0) * draws / max(draws - 1, 1)
    total = variances.mean(0) + between
    freedom = max(draws - 1, 1) * (total / (between + 1e-12)) ** 2
    return estimates.mean(0), np.sqrt(total), stats.t.ppf(0.975, freedom) * np.sqrt(total)


def analyse(tables: Values, table: pd.DataFrame, population: Population) -> pd.DataFrame:
    """Features are standardised as in `table`, the population."""
    scaled = (tables - table.mean().to_numpy()) / table.std().to_numpy()
    results = []
    for model, terms in designs(scaled, population).items():
        estimate, error, half = pool(*regress(np.stack(list(terms.values()), 2), tables[..., -1]))
        found = {"term": list(terms), "estimate": estimate, "error": error, "half": half}
        results.append(pd.DataFrame({"model": model} | found))
    return pd.concat(results)


def by_cgain(path: Path, seed: int, method: str) -> Values:
    """The draws of Plus's `sample`. Its risk model plays no part in them, so it is not fitted."""
    cohort = read_table_cohort(DataSettings("table", str(path), "outcome"), COMMAND)
    schema, values = cohort.schema, cohort.values
    outcome = cohort.outcome if method == "guided" else None
    if method == "as a column":
        schema = (*schema, Column("outcome", "binary", ("0", "1")))
        values = np.column_stack([values, cohort.outcome])
    generator = fit_generator(schema, values, outcome, np.arange(ROWS), seed)
    drawn = generator.sample(values, DRAWS, seed, outcome, independent=True)
    return np.dstack([drawn[..., : len(cohort.schema)], np.tile(cohort.outcome, (DRAWS, 1))])


def by_mice(path: Path) -> pd.DataFrame:
    if not path.with_suffix(".mice.csv").exists():
        script = Path(__file__).with_name("mice_draws.R")
        subprocess.run(["Rscript", script, str(DRAWS), path], check=True)
    return pd.read_csv(path.with_suffix(".mice.csv"))


def run_sample(table: pd.DataFrame, population: Population, seed: int, work: Path) -> pd.DataFrame:
    path = work / f"{seed:04}_{population.name}.csv"
    done = path.with_suffix(".results.csv")
    results = [pd.read_csv(done)] if done.exists() else []
    if left := [name for name in METHODS if not results or name not in set(results[0].method)]:
        whole, sample = draw_sample(table, population, seed)
        sample.to_csv(path, index=False)
        for method in left:
            if method == "no gaps":
                tables = whole.to_numpy()[None]
            elif method == "mice":
                tables = by_mice(path)[table.columns].to_numpy(float).reshape(DRAWS, ROWS, -1)
            else:
                tables = by_cgain(path, seed, method)
            results.append(analyse(tables, table, population).assign(method=method))
        pd.concat(results).to_csv(done.with_suffix(".part"), index=False)
        done.with_suffix(".part").replace(done)
    return pd.read_csv(done)


def summarise(results: pd.DataFrame, table: pd.DataFrame, population: Population) -> pd.DataFrame:
    """For each coefficient: coverage, the interval's width, and bias in its standard errors."""
    truth = analyse(table.to_numpy()[None], table, population).set_index(["model", "term"])
    results = results.join(truth.estimate.rename("truth"), on=["model", "term"])
    miss = results.estimate - results.truth
    results = results.assign(miss=miss, coverage=100 * (miss.abs() <= results.half))
    terms = results.groupby(["method", "model", "term"], sort=False)
    means = terms[["coverage", "half", "miss", "error"]].mean()
    # One unit for all methods, so that a wide interval does not hide a bias.
    unit = means.error["no gaps"].reindex(means.index.droplevel(0)).to_numpy()
    width, bias = means.half / (1.96 * unit), means.miss / unit
    return pd.DataFrame({"coverage": means.coverage, "width": width, "bias": bias})


def overview(terms: pd.DataFrame) -> pd.DataFrame:
    by_method, bias = terms.groupby("method", sort=False), terms.bias.xs("curved", level="model")
    columns = {
        "coverage": by_method.coverage.mean(),
        "worst": by_method.coverage.min(),
        "width": by_method.width.mean(),
        "mean |bias|": by_method.bias.agg(lambda each: each.abs().mean()),
    }
    curved = {f"bias: {term}": bias.xs(term, level="term") for term in ("bend", "interaction")}
    return pd.DataFrame(columns | curved)


def seconds(paths: list[Path]) -> dict[str, float]:
    """The median CPU time of a fit and its draws, within Python and within R."""
    taken = []
    for path in paths:
        X = pd.read_csv(path)
        y, start = X.pop("outcome"), time.process_time()
        ClassifierGAINPlus(random_state=0).fit(X, y).sample(X, y, DRAWS)
        middle = time.process_time()
        by_cgain(path, 0, "guided")
        taken.append([middle - start, time.process_time() - middle, by_mice(path).seconds[0]])
    return dict(zip(["Plus", "its generator", "mice"], np.median(taken, 0).tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="holds physionet2012.csv and gusto.csv")
    parser.add_argument("--work", type=Path, default=Path("outputs/coverage"))
    parser.add_argument("--samples", type=int, default=200)
    parser.add_argument("--timed", type=int, default=7, help="how many samples are also timed")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    threadpool_limits(1)
    for population in POPULATIONS:
        table, seeds = read_population(arguments.folder, population), range(arguments.samples)
        results = pd.concat([run_sample(table, population, seed, arguments.work) for seed in seeds])
        terms = summarise(results, table, population)
        print(f"{population.name}: {len(seeds)} samples; width and bias in units of no gaps")
        print(terms.unstack("method").round(2).to_string(), overview(terms).round(2), sep="\n")
        if timed := sorted(arguments.work.glob(f"*_{population.name}.csv"))[: arguments.timed]:
            print("CPU seconds:", {name: round(each, 2) for name, each in seconds(timed).items()})


if __name__ == "__main__":
    main()
