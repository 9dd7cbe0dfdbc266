import numpy as np
import pandas as pd
import pytest

from cgain.data.settings import DataSettings
from cgain.data.sources import roles
from cgain.data.sources.table import read_table_cohort
from cgain.errors import InputError
from cgain.tables.frames import frame_table
from cgain.tables.plan.options import Options

RANDOM = np.random.default_rng(0)
DAYS = pd.to_datetime({"year": 2024, "month": RANDOM.integers(1, 13, 200), "day": 3})
FRAME = pd.DataFrame(
    {
        "where": ["Tiny", None, *RANDOM.choice(["North", "South"], 198)],
        "when": DAYS.dt.strftime("%d/%m/%Y"),
        "age": RANDOM.integers(20, 90, 200),
        "points": RANDOM.random(200),
        "y": RANDOM.integers(2, size=200),
    }
)


def read(tmp_path, **settings):
    FRAME.to_csv(tmp_path / "a.csv", index=False)
    return read_table_cohort(DataSettings("table", str(tmp_path / "a.csv"), "y", **settings))


def labels(grouping):
    return [grouping.labels[code] for code in grouping.codes]


def test_a_site_is_no_feature_and_a_rare_one_is_not_named(tmp_path):
    cohort = read(tmp_path, site="where", score=["points"], drop=["points"])
    assert [column.name for column in cohort.schema] == ["age"]
    assert labels(cohort.site) == ["(other)", *FRAME["where"][2:]]
    np.testing.assert_allclose(cohort.scores["points"], FRAME["points"].drop(1))


def test_the_order_of_day_and_month_is_asked_for(tmp_path):
    with pytest.raises(InputError, match='when: "day-first"'):
        read(tmp_path, time="when")
    time = read(tmp_path, time="when", types={"when": "day-first"}).time
    assert labels(time) == DAYS.dt.strftime("%Y-%m-%d").tolist()
    assert list(time.labels) == sorted(time.labels)
    with pytest.raises(InputError, match="neither a date nor a number"):
        read(tmp_path, time="where")


def test_subgroups_of_a_measurement_are_its_quarters(tmp_path):
    (bands,) = read(tmp_path, by=["age"]).subgroups
    cuts = [int(label.split()[0].removeprefix(">=")) for label in bands.labels[1:]]
    assert bands.codes.tolist() == np.digitize(FRAME["age"], cuts).tolist()
    assert np.bincount(bands.codes).min() > 25


def test_a_code_in_a_score_is_asked_about():
    table = frame_table(pd.DataFrame({"apache": [-1] * 9 + [*range(5, 45)] * 3}), ["apache"])
    with pytest.raises(InputError, match="--missing apache=-1"):
        roles.score_of(roles.cells_of(table, "apache", Options()))
    cells = roles.cells_of(table, "apache", Options(missing_codes=["-1"]))
    assert np.isnan(roles.score_of(cells)).sum() == 9


def test_a_new_table_gives_outcomes_and_patients(tmp_path):
    plan = read(tmp_path).plan
    twice = pd.concat([FRAME] * 2).assign(points=RANDOM.random(400))
    twice["кто"] = [f"P{row}" for row in twice.index]
    table = frame_table(twice, list(twice))
    outcome = roles.read_labels(table, "y", ("no", "yes"), Options())
    assert outcome.tolist() == twice["y"].tolist()
    patients = roles.patient_groups(table, plan, outcome)
    assert len(set(patients)) == 200
    assert patients[:200].tolist() == patients[200:].tolist()
    with pytest.raises(InputError, match='is neither "alive" nor "dead"'):
        roles.read_labels(table, "y", ("alive", "dead"), Options())
