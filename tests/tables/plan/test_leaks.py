import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from cgain.schema import Column
from cgain.tables.plan.leaks import find_leaks, strongest_predictors

N = 2000


@pytest.fixture
def random():
    return np.random.default_rng(0)


def features(columns):
    schema, values = [], []
    for name, cells in columns.items():
        if cells.dtype.kind in "Ub":
            levels, cells = np.unique(cells, return_inverse=True)
            kind = "binary" if len(levels) == 2 else "categorical"
            schema.append(Column(name, kind, tuple(map(str, levels))))
        else:
            schema.append(Column(name))
        values.append(cells)
    return tuple(schema), np.column_stack(values).astype(float)


def ward(random):
    """Honest columns, some of them strong, and the outcome."""
    sickness = random.normal(size=N)
    lactate = np.exp(0.6 * sickness + 0.4 * random.normal(size=N))
    diastolic = 70 - 5 * sickness + random.normal(0, 10, N)
    columns = {
        "years": 65 + 6 * sickness + random.normal(0, 10, N),
        "lactate": np.where(sickness + random.normal(size=N) > -0.5, lactate, np.nan),
        "dbp": diastolic,
        "sbp": diastolic + random.gamma(9, 5, N),
        "prothrombin_time": 13 + sickness + random.normal(size=N),
        "shock": sickness + random.normal(size=N) > 1.5,
        "unit": random.choice([f"unit {n}" for n in range(60)], N),
    }
    return columns, 1.5 * sickness + random.logistic(size=N) > 1.8


def suspects(columns, outcome, **options):
    return find_leaks(*features(columns), outcome, **options)


@pytest.mark.parametrize(
    "names",
    [
        ("discharged_to", "LOS", "vent_days", "DischargeDay"),
        ("Entlassart", "Verweildauer", "Beatmungsstunden", "Entlassungstag"),
        ("mode de sortie", "durée de séjour", "jours de ventilation", "jour de sortie"),
        ("destino", "estancia", "días de ventilación", "día del alta"),
        ("转归", "住院天数", "机械通气天数", "出院日"),
    ],
)
def test_an_intensive_care_export_has_every_later_column_named_at_once(random, names):
    columns, died = ward(random)
    admitted = random.integers(0, 1500, N)
    stay = np.ceil(random.gamma(2, np.where(died, 6, 3)))
    later = (
        np.where(died, "morgue", random.choice(["home", "ward", "hospice"], N)),
        stay,
        np.floor(stay * random.beta(np.where(died, 2, 1), 2)),
        admitted + stay,
    )
    found = suspects(columns | {"day": admitted} | dict(zip(names, later, strict=True)), died)
    assert tuple(found) == names
    assert not any(re.search(r"morgue|home|hospice", evidence) for evidence in found.values())


LATER = {
    "values": lambda died, r: 5 * died + r.normal(size=N),
    "a tail": lambda died, r: r.normal(size=N) + 6 * (died & (r.random(N) < 0.4)),
    "a middle code": lambda died, r: np.where(died & (r.random(N) < 0.5), 3, r.choice([1, 5], N)),
    "filled": lambda died, r: np.where(died & (r.random(N) < 0.5), r.random(N), np.nan),
    "blank": lambda died, r: np.where(died | (r.random(N) < 0.5), np.nan, r.random(N)),
    "a rare cause": lambda died, r: died & (r.random(N) < 0.12),
    "many levels": lambda died, r: (r.integers(0, 30, N) + 30 * died).astype(str),
    "follow-up": lambda died, r: np.where(died, r.uniform(0, 3000, N), r.uniform(600, 3600, N)),
}


@pytest.mark.parametrize("kind", LATER)
def test_a_later_column_is_found_with_no_help_from_its_name(random, kind):
    columns, died = ward(random)
    assert list(suspects(columns | {"x": LATER[kind](died, random)}, died)) == ["x"]


def test_the_later_of_two_day_numbers_is_named(random):
    columns, died = ward(random)
    start = random.integers(14_000, 18_000, N)
    end = start + np.ceil(random.exponential(np.where(died, 4, 10)))
    found = suspects(columns | {"b": end, "a": start}, died)
    assert list(found) == ["b"]
    assert '"a"' in found["b"]


def test_dates_that_were_left_out_are_evidence_and_never_suspects(random):
    columns, died = ward(random)
    start, stay = random.uniform(14_000, 18_000, N), random.exponential(np.where(died, 9, 5))
    columns["x"] = np.round(24 * stay)
    assert not suspects(columns, died)
    found = suspects(columns, died, dates={"a": start, "b": start + stay})
    assert list(found) == ["x"]


def test_an_age_is_not_a_length_of_stay(random):
    years = random.uniform(0, 90, N)
    start = random.uniform(14_000, 18_000, N)
    died = years / 30 + random.logistic(size=N) > 3
    assert not suspects({"x": years}, died, dates={"a": start - 365 * years, "b": start})


def test_other_events_and_their_times_follow_from_a_follow_up_time(random):
    columns, died = ward(random)
    end = LATER["follow-up"](died, random).round()
    event = random.exponential(4000, N).round()
    later = {"a": end, "b": np.minimum(end, event), "c": event < end}
    later["d"] = np.where(random.random(N) < 0.3, end * random.random(N), np.nan)
    assert list(suspects(columns | later, died)) == list(later)


def test_a_column_from_a_suspects_form_is_named_but_lost_records_are_no_form(random):
    columns, died = ward(random)
    absent = random.random(N) < np.where(died, 0.4, 0.2)
    form = {name: np.where(absent, np.nan, random.normal(size=N)) for name in ("fu_bmi", "x")}
    assert list(suspects(columns | form, died)) == ["fu_bmi", "x"]
    lost = {f"lab{n}": np.where(absent, np.nan, random.normal(size=N)) for n in range(9)}
    assert list(suspects(lost | form, died)) == ["fu_bmi"]


def test_a_column_that_tells_early_deaths_from_late_ones_is_named(random):
    columns, died = ward(random)
    early = died & (random.random(N) < 0.5)
    later = {"a": early, "b": random.random(N) < np.where(early, 0.02, 0.7)}
    assert list(suspects(columns | later, died)) == ["a", "b"]


def test_a_column_amid_suspects_is_named_only_if_the_table_keeps_them_together(random):
    columns, died = ward(random)
    columns |= {f"lab{n}": random.normal(size=N) for n in range(10)}
    later = [(f"v{n}", LATER["filled"](died, random)) for n in range(6)]
    block = [*later[:3], ("x", random.random(N) < 0.2 + 0.2 * died), *later[3:]]
    assert list(suspects(columns | dict(block), died)) == [name for name, _ in block]
    honest = list(columns.items())
    mixed = [*honest[:5], *block[:2], *honest[5:9], *block[2:5], *honest[9:13], *block[5:]]
    assert "x" not in suspects(dict(mixed + honest[13:]), died)


def test_columns_that_tell_the_outcome_only_together_are_both_named(random):
    columns, died = ward(random)
    coin, level = random.random(N) < 0.5, random.normal(100, 30, N)
    crossed = {"a": coin, "b": coin ^ died}
    assert list(suspects(columns | crossed, died)) == ["a", "b"]
    change = {"baseline": level, "c": level + 4 * died + random.normal(size=N)}
    assert list(suspects(columns | change, died)) == ["c"]


def test_honest_columns_are_left_alone_whatever_their_names_recall(random):
    columns, died = ward(random)
    history = random.exponential(np.where(died, 9, 4))
    for name in ("diabetes_duration", "days_of_symptoms", "predicted_mortality", "prior_stay"):
        columns[name] = history * random.uniform(0.5, 1.5, N)
    assert not suspects(columns | {"discharge": random.random(N) < 0.3}, died)


@pytest.mark.parametrize(("rows", "blank"), [(150, 0), (N, 0), (N, 0.3), (N, 0.5)])
def test_a_strong_measurement_whose_risk_rises_smoothly_is_no_suspect(random, rows, blank):
    died = random.random(rows) < 0.4
    lactate = np.exp((2.1 * died + random.normal(size=rows)) / 2)
    assert roc_auc_score(died, lactate) > 0.9
    lactate[random.random(rows) < blank] = np.nan
    assert not suspects({"lactate": lactate}, died)


@given(st.integers(4, 150), st.integers(1, 300), st.integers(1, 8), st.integers(0, 2**16))
def test_noise_has_no_suspects_however_small_wide_or_repeated(people, width, visits, seed):
    random = np.random.default_rng(seed)
    kinds = (
        lambda: np.where(random.random(people) < 0.4, np.nan, random.exponential(size=people)),
        lambda: random.random(people) < 0.2,
        lambda: random.integers(0, 12, people).astype(str),
    )
    patients = np.repeat(np.arange(people), visits)
    columns = {f"x{n}": kinds[n % 3]()[patients] for n in range(width)}
    assert not suspects(columns, (random.random(people) < 0.3)[patients], patients=patients)


def test_one_leak_is_found_among_thousands_of_columns_and_in_a_tiny_table(random):
    died = np.arange(120) % 3 == 0
    columns = {f"x{n}": random.normal(size=120) for n in range(3000)}
    assert list(suspects(columns | {"y": died + random.random(120)}, died)) == ["y"]
    assert list(suspects({"x": columns["x0"][:30], "y": ~died[:30]}, died[:30])) == ["y"]


def test_the_strongest_predictors_have_scikit_learns_auroc(random):
    columns, died = ward(random)
    columns["sent"] = np.where(random.random(N) < 0.1 + 0.7 * died, 1.0, np.nan)
    best = strongest_predictors(*features(columns), died, count=8)
    assert list(best.values()) == sorted(best.values(), reverse=True)
    assert best["sent"] == pytest.approx(roc_auc_score(died, columns["sent"] == 1))
    assert best["dbp"] == pytest.approx(roc_auc_score(died, -columns["dbp"]))
    assert best["unit"] < 0.55
