"""What each column is taken for, and that its cells keep their meaning."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cgain.errors import InputError
from cgain.saved.format_1 import plan_from
from cgain.tables.frames import frame_table
from cgain.tables.match import match_plan
from cgain.tables.plan.entries import Plan
from cgain.tables.plan.options import Options

N, NAN = 120, np.nan
RANDOM = np.random.default_rng(0)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(RANDOM.integers(0, 9, N), "D")
BMI = RANDOM.normal(27, 5, N).round(1)


@pytest.fixture(scope="module")
def read(inspect):
    def read(cells, name="x", **options):
        anchor = np.random.default_rng(1).random(len(cells))
        return inspect({"anchor": anchor, name: cells}, **options)

    return read


def new_rows(inspection, cells, **options):
    table = frame_table(pd.DataFrame({"anchor": 0.5, "x": cells}), ["anchor", "x"])
    return match_plan(table, inspection.cohort.plan, Options(**options)).values[:, 1].tolist()


def equal(found, expected):
    return np.array_equal(found, expected, equal_nan=True)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("PatientID", RANDOM.integers(0, 40, N), "identifier"),
        ("hadm_id", RANDOM.integers(0, 9000, N), "identifier"),
        ("n", RANDOM.permutation(N) + 500, "identifier"),
        ("n", RANDOM.choice(3 * N, N, replace=False), "identifier"),
        ("ref", [f"{i * 7 % 500:05}" for i in range(N)], "identifier"),
        ("ref", [f"AB-{i}" for i in range(N)], "identifier"),
        ("Surname", ["Smith", "Jones"] * 60, "identifier"),
        ("who", [f"Person {chr(65 + i % 30)}" for i in range(N)], "identifier"),
        ("nurse notes", ["slept well", "fell"] * 60, "free text"),
        ("seen", DAYS, "dates"),
        ("ended", ["10000-01-01 00:59:59+0100"] * (N - 1) + ["2024-03-01 10:00:00+0100"], "dates"),
        ("seen", DAYS.strftime("%d/%m/%Y"), "dates"),
        ("seen", DAYS.strftime("%d.%m.%y"), "dates"),
        ("seen", DAYS.strftime("%b %d, %Y"), "dates"),
        ("seen", DAYS.strftime("%d%b%Y"), "dates"),
        ("seen", ["08:30", "17:05"] * 60, "dates"),
        ("seen", RANDOM.integers(45_000, 45_300, N), "dates"),
        ("admit_date", DAYS.strftime("%Y%m%d").astype(int), "dates"),
        ("bp", [f"{100 + i}/{60 + i % 30}" for i in range(N)], "two numbers"),
        ("empty", [None] * N, "no values"),
    ],
)
def test_what_is_no_measurement_is_left_out(read, name, cells, reason):
    inspection = read(cells, name)
    assert not inspection.questions
    assert reason in dict(inspection.cohort.left_out)[name]


@pytest.mark.parametrize(
    ("name", "cells", "kind", "levels"),
    [
        ("lipid", RANDOM.normal(size=N), "numeric", ()),
        ("platelets", RANDOM.integers(150, 450, N) * 1000, "numeric", ()),
        ("rbc", RANDOM.normal(4.8e6, 5e5, N).round(), "numeric", ()),
        ("cost_to_date", RANDOM.integers(2000, 90_000, N), "numeric", ()),
        ("age", np.sort(RANDOM.integers(20, 100, N)), "numeric", ()),
        ("huge", RANDOM.normal(size=N) * 1e12, "numeric", ()),
        ("constant", [5] * N, "numeric", ()),
        ("count", pd.array([1, None, 7, 3] * 30, "Int64"), "numeric", ()),
        ("sedation", RANDOM.integers(-5, 5, N), "numeric", ()),
        ("saturation", (100 - RANDOM.poisson(2, N)).clip(0, 99), "numeric", ()),
        ("mixed", [1, "2.5", None, 3.5] * 30, "numeric", ()),
        ("sex", [2, 1] * 60, "binary", ("1", "2")),
        ("sex", ["M", "f", "m", "F", "F", "M"] * 20, "binary", ("F", "M")),
        ("flag", pd.array([True, None, False] * 40, "boolean"), "binary", ("False", "True")),
        ("PID", [0, 1] * 60, "binary", ("0", "1")),
        ("site_id", [3, 10, 2] * 40, "categorical", ("2", "3", "10")),
        ("support", ["None", "mask", "tube"] * 40, "categorical", ("mask", "None", "tube")),
        ("ward", ["ICU", "icu", "ICU", "Ward"] * 30, "binary", ("ICU", "Ward")),
        ("smoker", ["No", "no", "yes", "ex"] * 30, "categorical", ("ex", "No", "yes")),
        ("band", ["<40", "40-60", ">60"] * 40, "categorical", ("40-60", "<40", ">60")),
        ("band", ["<65", "≥65"] * 60, "binary", ("<65", "≥65")),
        ("parity", ["0", "1", "2", ">2"] * 30, "categorical", ("0", "1", "2", ">2")),
        ("genotype", ["Kk", "KK", "kk"] * 40, "categorical", ("KK", "Kk", "kk")),
        ("titre", ["1:16", "1:32", "1:40"] * 40, "categorical", ("1:16", "1:32", "1:40")),
        ("icd", ["042", "V45", "410"] * 40, "categorical", ("042", "410", "V45")),
        (
            "icd",
            ["V1", "250.1", "250.10", "E8"] * 30,
            "categorical",
            ("250.1", "250.10", "E8", "V1"),
        ),
        ("boxes", ["1", "1,2", "1,2,3"] * 40, "categorical", ("1", "1,2", "1,2,3")),
    ],
)
def test_types(read, name, cells, kind, levels):
    inspection = read(cells, name)
    assert not inspection.questions
    assert (inspection.cohort.schema[1].kind, inspection.cohort.schema[1].levels) == (kind, levels)


def with_codes(cells, *codes):
    return [*codes * 6, *cells]


@pytest.mark.parametrize(
    ("cells", "option", "value"),
    [
        (with_codes(BMI, 999, 888), "missing", ("888", "999")),
        (with_codes(BMI, -1), "missing", ("-1",)),
        (with_codes(BMI, -9, 99), "missing", ("-9", "99")),
        (with_codes(BMI - 27, -99), "missing", ("-99",)),
        (with_codes(BMI, -32768), "missing", ("-32768",)),
        ([999.9, *BMI], "missing", ("999.9",)),
        (with_codes([1, 2] * 60, 7, 9), "missing", ("7", "9")),
        (with_codes(RANDOM.integers(0, 60, N), 99), "missing", ("99",)),
        (with_codes(RANDOM.integers(50, 5000, N), 999, 999), "missing", ("999",)),
        (["negative"] * 100 + [f"0.{i}" for i in range(20)], "missing", ("negative",)),
        ([f"{50 + i} kg" for i in range(N)], "role", "drop"),
        (RANDOM.integers(10**7, 10**8, N), "role", "drop"),
        (["1", "2", "1,2", "2,3", "1,3"] * 24, "type", "categorical"),
        (["250.1", "250.10", "428.0"] * 40, "type", "categorical"),
        (["55%", "60%", "55"] * 40, "type", "percent"),
        (["yes"] * 100 + [""] * 20, "blank", "no"),
        (["yes"] * 50 + ["no"] * 2 + [""] * 68, "blank", "no"),
    ],
)
def test_doubt_is_a_question_that_every_answer_settles(read, cells, option, value):
    (question,) = read(cells).questions
    assert (question.answers[0].key, question.answers[0].value) == (option, value)
    for answer in question.answers:
        items = [f"x={each}" for each in np.atleast_1d(answer.value)]
        stated = {
            "missing": {"missing_codes": items},
            "values": {"values": items},
            "blank": {"blanks": items},
            "type": {"types": {"x": answer.value}},
            "role": {"drop": ["x"]},
        }
        assert not read(cells, **stated[answer.key]).questions


def test_a_code_is_a_gap_or_a_value_as_stated(read):
    cells = with_codes(BMI, 999)
    assert equal(new_rows(read(cells, missing_codes=["x=999"]), ["999.0", "30"]), [NAN, 30])
    assert new_rows(read(cells, values=["x=999"]), [999]) == [999]
    assert equal(new_rows(read(cells, keep_all=True), [999]), [NAN])


def test_a_spike_at_zero_is_pointed_out_only_if_it_stands_apart(read):
    inspection = read(with_codes(BMI, 0))
    assert not inspection.questions
    assert "--missing x=0" in inspection.cohort.notes[0]
    assert not read(with_codes(RANDOM.exponential(5, N).round(1), 0)).cohort.notes


def test_percents_are_numbers_as_in_a_workbook(read):
    inspection = read([f"{90 + i % 10}%" for i in range(N)])
    assert new_rows(inspection, ["70%", "95.5 %", "0.9"]) == [0.7, 0.955, 0.9]
    mixed = read(["55%", "55", "33.3"] * 40, types={"x": "percent"})
    assert mixed.cohort.values[:3, 1].tolist() == [0.55, 0.55, 0.333]


def test_bounds_among_measurements_are_counted(read):
    cohort = read(["<15", "> 50", *BMI]).cohort
    assert cohort.values[:2, 1].tolist() == [15, 50]
    assert "2 cells with < or >" in cohort.notes[0]


@pytest.mark.parametrize(("mark", "slip"), [("x", "xx"), ("1", "11"), ("ja", "j"), ("✓", "?")])
def test_a_tick_box_survives_a_slip(read, mark, slip):
    inspection = read([slip, *[mark, "", ""] * 40])
    assert equal(inspection.cohort.values[:3, 1], [NAN, 1, 0])
    assert equal(new_rows(inspection, [mark, "", "NA", "?"]), [1, 0, NAN, NAN])


def test_what_is_marked_unknown_in_a_tick_box_stays_a_gap(read):
    inspection = read(["yes", "", "unknown", "NA"] * 30, missing_codes=["unknown"])
    assert equal(inspection.cohort.values[:4, 1], [1, 0, NAN, NAN])
    assert equal(new_rows(inspection, ["yes", "no", ""]), [1, 0, 0])  # whatever the other rows say
    assert read(["yes", "NA"] * 60).cohort.values[:2, 1].tolist() == [1, 0]  # as R writes blanks


def test_format_1_reads_every_gap_in_a_tick_box_as_no(read):
    schema = read(["yes", ""] * 60).cohort.schema
    plan = Plan.from_json(plan_from(schema, ["x=unknown"], ["anchor", "x"], []).to_json())
    table = frame_table(pd.DataFrame({"a": 1, "x": ["unknown", "no", "", "yes"]}), ["anchor", "x"])
    assert match_plan(table, plan).values[:, 1].tolist() == [0, 0, 0, 1]


def test_a_blank_can_be_stated_to_mean_none(read):
    inspection = read(["asthma", "", "gout", "?"] * 30, blanks=["x=none"])
    assert inspection.cohort.schema[1].levels == ("none", "asthma", "gout")
    assert equal(new_rows(inspection, ["", "none", "gout", "?"]), [0, 0, 2, NAN])
    assert new_rows(read(["2.5", "", "5"] * 40, blanks=["x=0"]), ["", "5"]) == [0, 5]
    with pytest.raises(InputError, match='a blank cannot mean "none"'):
        read(["2.5", "", "5"] * 40, blanks=["x=none"])


def test_na_can_be_stated_to_be_a_value(read):
    inspection = read(["NA", "none", "", "dopamine"] * 30, values=["x=NA"])
    assert inspection.cohort.schema[1].levels == ("dopamine", "NA", "none")
    assert equal(new_rows(inspection, ["NA", "", "N/A"]), [1, NAN, NAN])


@pytest.mark.parametrize(("common", "rare"), [("no", "yes"), ("0", "1"), ("home", "Ann's house")])
@pytest.mark.parametrize("types", [{}, {"x": "categorical"}])
def test_a_value_of_under_five_patients_is_no_level(inspect, common, rare, types):
    for patients in (4, 5):
        cells = np.repeat([rare] * patients + [common] * (60 - patients), 2)
        frame = {"mrn": np.arange(N) // 2, "anchor": BMI, "x": cells}
        cohort = inspect(frame, types=types).cohort
        assert (rare in cohort.schema[1].levels) == (patients == 5)
        assert np.isnan(cohort.values[0, 1]) == (patients == 4)
        assert ("Ann" in repr((cohort.plan, cohort.notes))) == (patients == 5 and "Ann" in rare)


def test_new_rows_meet_the_plan_by_name_and_meaning(inspect):
    old = {"k": RANDOM.random(N), "smoker": [0, 1] * 60, "ward": ["a", "b", "c"] * 40}
    plan = inspect(old).cohort.plan

    def match(**columns):
        return match_plan(frame_table(pd.DataFrame(columns), list(columns)), plan)

    matched = match(extra="x", WARD=[" C", "new", ""], smoker=["Yes", "no", None], k=None)
    assert equal(matched.values, [[NAN, 1, 2], [NAN, 0, NAN], [NAN, NAN, NAN]])
    assert matched.gaps[:, 2].tolist() == [False, False, True]
    assert matched.unknown[:, 2].tolist() == [False, True, False]
    with pytest.raises(InputError, match='no columns "k" and "ward"'):
        match(smoker=[1])
    with pytest.raises(InputError, match=r'(?s)"high" is not a number.*"heavy" is neither 0 nor 1'):
        match(k=["high"], smoker=["heavy"], ward=["a"])


NUMBERS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "<", ">=", "≤", "0"]),
    st.sampled_from(["1", "2", "2.1", "2.10", "65", "250.1", "250.10", "2,1", "1e1", "10"]),
    st.sampled_from(["", "", "%", "+"]),
)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    values=st.lists(NUMBERS | st.text("AaBb1.", min_size=1, max_size=3), min_size=2, max_size=5),
    stated=st.sampled_from([{}, {"x": "categorical"}]),
)
def test_cells_that_differ_never_become_one_value_without_a_word(read, values, stated):
    inspection = read(values * 20, types=stated)
    cohort = inspection.cohort
    if inspection.questions or any('"x"' in note for note in cohort.notes) or cohort.left_out:
        return
    read_as = dict(zip(values, cohort.values[:, 1], strict=False))
    for first, second in ((a, b) for a in read_as for b in read_as if read_as[a] == read_as[b]):
        # Only the spellings of one plain number may be equal in silence.
        assert first == second or float(first.replace(",", ".")) == float(second.replace(",", "."))
        assert first == second or cohort.schema[1].kind == "numeric"


@pytest.mark.parametrize("other", ["xx", "unknown", "-999"])
def test_a_tick_box_keeps_its_blanks_beside_a_common_word(inspect, other):
    inspection = inspect({"vent": ["x"] * 50 + [other] * 10 + [""] * 140, "n": np.arange(200) % 7})
    assert [question.column for question in inspection.questions] == ["vent"]
    column, cells = inspection.cohort.schema[0], inspection.cohort.values[:, 0]
    assert [column.levels[int(cells[row])] for row in (0, -1)] == ["x", "no"]


def test_opposite_bounds_among_numbers_are_asked_about(inspect):
    ages = [["<65", ">=65", str(30 + row % 50)][row % 3] for row in range(300)]
    assert "the same number" in str(inspect({"age": ages}).questions[0])


def test_a_padded_label_is_no_code_and_sodium_is_pointed_out(inspect):
    inspection = inspect({"ward": ["01", "02", "03", "07"] * 30, "ion": ["Na", "K", "Cl"] * 40})
    assert not inspection.questions
    assert any("--value ion=Na" in note for note in inspection.cohort.notes)
