"""One patient's rows, and copies, stay together; hospitals and diagnoses are no patients."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier

from cgain.data.splitting.splits import assign_folds

SPELLINGS = {
    "letters and digits": lambda n, r: [f"UH{x}" for x in r.choice(899_999, n, False) + 100_000],
    "running": lambda n, r: np.arange(n) + 1,
    "seven digits": lambda n, r: r.choice(5_000_000, n, False) + 1_000_000,
    "any size": lambda n, r: r.choice(9_999_999, n, False),
    "padded": lambda n, r: [f"{x:05}" for x in r.choice(9999, n, False)],
    "hash": lambda n, r: [r.bytes(8).hex() for _ in range(n)],
    "names": lambda n, r: ["".join(r.choice(list("абвгдежзик"), 9)) for _ in range(n)],
}


def visits(random, patients=60, most=6):
    """Noise: each patient has an outcome, a few fixed measurements and one that varies."""
    patient = np.repeat(np.arange(patients), random.integers(2, most + 1, patients))
    fixed = {
        "age": random.integers(20, 90, patients),
        "weight": random.normal(75, 12, patients).round(1),
        "height": random.normal(170, 9, patients).round(1),
        "y": random.permutation(patients) % 2,
    }
    frame = pd.DataFrame({name: cells[patient] for name, cells in fixed.items()})
    return frame.assign(pulse=random.integers(50, 130, len(frame))), patient


def same_groups(found, expected):
    pairs = len({*zip(found, expected, strict=True)})
    return pairs == len({*found}) == len({*expected})


@pytest.mark.parametrize("name", ["record_id", "Hospital No", "患者番号"])
@pytest.mark.parametrize("spelling", SPELLINGS)
@pytest.mark.parametrize("shuffled", [False, True])
def test_an_identifier_is_known_by_its_behaviour(inspect, name, spelling, shuffled):
    random = np.random.default_rng(0)
    frame, patient = visits(random)
    ids = np.array(SPELLINGS[spelling](60, random))
    frame.insert(2, name, ids[patient])
    order = random.permutation(len(frame)) if shuffled else np.arange(len(frame))
    inspection = inspect(frame.iloc[order])
    cohort = inspection.cohort
    assert [question.column for question in inspection.questions] in ([], [name])
    assert same_groups(cohort.groups, patient[order])
    assert [column.name for column in cohort.schema] == ["age", "weight", "height", "pulse"]
    kept = repr((cohort.plan, cohort.notes))
    assert not any(str(each) in kept for each in ids if len(str(each)) > 4)


def test_an_identifier_shows_in_fixed_columns_when_the_outcome_varies(inspect):
    random = np.random.default_rng(1)
    frame, patient = visits(random)
    frame = frame.assign(y=random.integers(2, size=len(frame)), wer=[f"P{p}" for p in patient])
    assert same_groups(inspect(frame).cohort.groups, patient)


def test_many_rows_to_a_code_are_asked_about(inspect):
    random = np.random.default_rng(2)
    frame, patient = visits(random, patients=25, most=80)
    frame = frame.assign(y=random.integers(2, size=len(frame)), wer=[f"P{p}" for p in patient])
    (question,) = inspect(frame).questions
    assert (question.column, question.answers[0].value) == ("wer", "patient")
    assert same_groups(inspect(frame, id="wer").cohort.groups, patient)
    assert "wer" in inspect(frame, types={"wer": "categorical"}).cohort.plan.named("feature")


def test_every_identifier_is_left_out_and_a_dropped_one_still_groups(inspect):
    random = np.random.default_rng(3)
    frame, patient = visits(random)
    frame = frame.assign(a=1_000_003 + 37 * patient, b=[f"Quux{p}" for p in patient])
    assert inspect(frame).cohort.plan.named("patient") == ("a", "b")
    assert same_groups(inspect(frame, only=["pulse"]).cohort.groups, patient)


@pytest.mark.parametrize("name", ["Krankenhaus", "hospital_id"])
@pytest.mark.parametrize("count", [12, 40])
def test_hospitals_are_no_patients(inspect, name, count):
    random = np.random.default_rng(4)
    site = np.sort(random.integers(count, size=25 * count))
    risk = 1 / (1 + np.exp(1 - random.normal(0, 0.8, count)[site]))
    region = [f"region {each % 4}" for each in site]
    frame = {name: [f"H{each:03}" for each in site], "region": region}
    frame |= {"age": random.normal(60, 9, len(site)), "y": random.random(len(site)) < risk}
    inspection = inspect(frame)
    assert not inspection.questions
    assert inspection.cohort.groups is None
    assert len(inspection.cohort.schema[0].levels) == count


def test_the_common_ones_of_many_diagnoses_are_kept(inspect):
    random = np.random.default_rng(5)
    shares = 1 / np.arange(1, 1501)
    code = random.choice(1500, 5000, p=shares / shares.sum())
    cells = pd.Series([f"{chr(65 + each % 20)}{each // 20:02}.{each % 7}" for each in code])
    frame = {"kod": cells, "chapter": cells.str[0], "age": random.normal(60, 9, 5000)}
    inspection = inspect(frame | {"y": random.random(5000) < 0.1 + code % 3 / 5})
    counts = cells.value_counts()
    assert not inspection.questions
    assert inspection.cohort.groups is None
    assert set(inspection.cohort.schema[0].levels) == set(counts.index[counts >= 5])


def test_rows_that_are_equal_by_chance_are_not_grouped(inspect):
    random = np.random.default_rng(6)
    for rows, columns in ((300, 3), (300, 7), (3000, 10)):
        flags = random.random((rows, columns)) < 0.4 + random.normal(0, 0.1, (rows, 1))
        frame = pd.DataFrame(flags.astype(int)).add_prefix("x")
        frame["y"] = random.random(rows) < 0.15 + 0.3 * flags[:, 0] + 0.3 * flags[:, -1]
        assert inspect(frame).cohort.groups is None


def cross_validated_auroc(cohort):
    """Of a learner that can only look up the nearest rows."""
    values = (cohort.values - cohort.values.mean(0)) / cohort.values.std(0)
    folds, risk = assign_folds(cohort.outcome, cohort.groups, 5, 0), np.zeros(len(values))
    for fold in range(5):
        model = KNeighborsClassifier(3, weights="distance")
        model.fit(values[folds != fold], cohort.outcome[folds != fold])
        risk[folds == fold] = model.predict_proba(values[folds == fold])[:, 1]
    return roc_auc_score(cohort.outcome, risk)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 99),
    names=st.lists(st.text("abidN_ éя号", min_size=1), min_size=2, max_size=2, unique_by=str.strip),
    key=st.sampled_from([None, "row number", *SPELLINGS]),
    repeats=st.sampled_from(["all twice", "some", "visits"]),
    coarse=st.booleans(),
    shuffled=st.booleans(),
)
def test_noise_stays_near_a_half_however_its_rows_repeat(
    inspect, seed, names, key, repeats, coarse, shuffled
):
    random, patients = np.random.default_rng(seed), 250
    coarse &= repeats != "visits" or key in SPELLINGS  # else nothing could tell patients apart
    noise = random.integers(2, size=(patients, 11)) if coarse else random.normal(size=(patients, 5))
    frame = pd.DataFrame(noise.round(2)).add_prefix("x").rename(columns={"x0": f"{names[0]}m"})
    frame["y"] = random.permutation(patients) % 2
    times = 2 if repeats == "all twice" else random.integers(1, 5, patients)
    patient = np.repeat(np.arange(patients), times)
    frame = frame.iloc[patient].reset_index(drop=True)
    if repeats == "visits":
        frame["pulse"] = random.integers(50, 130, len(frame))
    if key:
        ids = (
            np.array(SPELLINGS[key](patients, random))[patient] if key in SPELLINGS else frame.index
        )
        frame[f"{names[1]}k"] = ids
    frame = frame.sample(frac=1, random_state=seed) if shuffled else frame
    assert abs(cross_validated_auroc(inspect(frame).cohort) - 0.5) < 0.14


@pytest.mark.parametrize("names", [("id", "test", "value"), ("кто", "что", "сколько")])
def test_the_long_format_is_named(inspect, names):
    random = np.random.default_rng(7)
    patient, test = np.divmod(np.arange(320), 4)
    tests, means = np.array(["hr", "sbp", "lactate", "na"]), np.array([85, 120, 2, 140])
    cells = (patient + 1, tests[test] + "_", (means[test] * random.normal(1, 0.1, 320)).round(1))
    inspection = inspect(
        dict(zip(names, cells, strict=True)) | {"y": random.random(80)[patient] < 0.4}
    )
    assert [q.column for q in inspection.questions if "long format" in q.finding] == [names[1]]


def test_repeated_visits_are_not_the_long_format(inspect):
    frame, patient = visits(np.random.default_rng(8))
    visit = frame.groupby(patient).cumcount()
    frame = frame.assign(id=patient, event="day_" + visit.astype(str), day=7 * visit)
    assert not inspect(frame).questions


def drifting(random, patients=100, count=6, columns=5, drift=1.0):
    """Noise: a patient's measurements move a little from visit to visit."""
    patient = np.repeat(np.arange(patients), count)
    cells = random.normal(60, 12, (patients, columns))[patient]
    frame = pd.DataFrame(cells + drift * random.normal(size=cells.shape)).round(1).add_prefix("x")
    return frame.assign(y=(random.permutation(patients) % 2)[patient]), patient


def score_by_memory(cohort):
    values = (cohort.values - cohort.values.mean(0)) / cohort.values.std(0)
    folds, risk = assign_folds(cohort.outcome, cohort.groups, 5, 0), np.empty(len(values))
    for test in (folds == fold for fold in range(5)):
        model = KNeighborsClassifier(1).fit(values[~test], cohort.outcome[~test])
        risk[test] = model.predict_proba(values[test])[:, 1]
    return roc_auc_score(cohort.outcome, risk)


@settings(max_examples=15)
@given(
    seed=st.integers(0, 99),
    count=st.integers(2, 10),
    columns=st.sampled_from([4, 8, 30]),
    drift=st.sampled_from([0.2, 1, 2]),
)
def test_noise_stays_near_chance_when_visits_drift(inspect, seed, count, columns, drift):
    random = np.random.default_rng(seed)
    frame, _ = drifting(random, 200, count, columns, drift)
    assert score_by_memory(inspect(frame.sample(frac=1, random_state=0)).cohort) < 0.65


@settings(max_examples=15)
@given(seed=st.integers(0, 99), columns=st.integers(2, 8), strength=st.sampled_from([0, 1, 3, 30]))
def test_strangers_are_no_twins_however_well_they_are_predicted(inspect, seed, columns, strength):
    random = np.random.default_rng(seed)
    cells = random.normal(size=(800, 1)) + random.normal(size=(800, columns))
    frame = pd.DataFrame(cells).round(4).add_prefix("x")
    y = strength * cells[:, 0] + random.logistic(size=800) > 0
    assert inspect(frame.assign(y=y)).cohort.groups is None


def test_an_identifier_with_a_decimal_point_is_asked_about(inspect):
    frame, patient = drifting(np.random.default_rng(0), drift=100)
    inspection = inspect(frame.assign(akte=[f"{n + 100}.{n * 7 + 101}" for n in patient]))
    assert [question.column for question in inspection.questions] == ["akte"]
    assert same_groups(inspection.cohort.groups, patient)


@pytest.mark.parametrize(("name", "stated"), [("record_id", {}), ("Nr", {"id": "Nr"})])
def test_an_identifier_that_is_written_once_holds_for_the_rows_below(inspect, name, stated):
    frame, patient = drifting(np.random.default_rng(0), drift=100)
    frame[name] = np.where(np.diff(patient, prepend=-1), (patient + 1).astype(str), "")
    assert same_groups(inspect(frame, **stated).cohort.groups, patient)
