"""Open questions, their answers, and the plan as YAML. All patients are simulated."""

import shlex

import numpy as np
import pandas as pd
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import cgain
from cgain.data.settings import DataSettings
from cgain.data.sources.table import read_table_cohort
from cgain.errors import InputError
from cgain.tables.plan.entries import Entry, Plan
from cgain.tables.plan.plan_file import load_plan
from cgain.tables.plan.plan_text import plan_text
from cgain.tables.text import tidy
from cgain.tables.wording import shell_command
from tests.cli.running import run

LATER, CODED = 'où "après", [x]=${y}', "-bmi: kg/m²"
QUICK = ["model=simple", "model.epochs=1"]
ONE_RUN = ["model=logistic", "seeds=1", "split.folds=2", "hydra.launcher.n_jobs=1"]


def commands(text):
    return [shlex.split(line)[1:] for line in text.splitlines() if line.startswith("  cgain ")]


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(0)
    patient = np.arange(240) // 2
    severity = random.normal(size=120)
    died = (severity + random.normal(size=120) > 0.4)[patient]
    frame = pd.DataFrame(
        {
            "ключ": [f"Quux{each:03}" for each in patient],
            "age": (60 + 9 * severity).round(1)[patient],
            CODED: np.where(patient % 9, random.normal(27, 4, 240).round(1), 999),
            "k": ["clotted", *random.normal(4, 0.5, 239).round(1)],
            "ward": ["Ann's house", *random.choice(["no", "007", "NA"], 239)],
            "vent": random.choice(["x", ""], 240),
            LATER: np.where(died, "morgue", "home"),
            "status": np.where(died, "dead", "alive"),
        }
    )
    frame.to_csv("in.csv", index=False)
    return frame


def test_all_questions_come_at_once_and_each_command_answers_them(frame, capsys):
    assert run("fit", "in.csv", "--target", "status", "--out", "m", *QUICK) == 2
    message = capsys.readouterr().err
    assert "4 questions" in message
    first, second = commands(message)
    assert run(*first) == 0
    model = cgain.load("m")
    assert LATER in model.left_out_
    assert (model.plan_[CODED].missing, model.saved_.outcome.positive) == (("999",), "dead")
    assert run(*second) == 0
    assert [name for name, _ in cgain.load("m").plan_.vouched] == [LATER]


def test_a_sweep_is_answered_in_its_own_style(frame, capsys):
    words = ["data=table", "data.path=in.csv", "data.target=status", "data.drop=[vent]"]
    assert run(*words, *ONE_RUN) == 2
    first, _ = commands(capsys.readouterr().err)
    assert not any(word.startswith("--") for word in first)
    assert run(*first, "--cfg", "job") == 0
    data = yaml.safe_load(capsys.readouterr().out)["data"]
    cohort = read_table_cohort(DataSettings(**data))
    assert {"vent", LATER} < dict(cohort.left_out).keys()


def test_windows_quotes_what_its_shells_would_act_on():
    words = ["cgain", "C:\\my data\\", "--drop", "<65", 'a"b', "x,y", "--id=nr"]
    assert shell_command(words, "nt") == r'cgain "C:\my data\\" --drop "<65" "a\"b" "x,y" --id=nr'


def test_the_plan_round_trips_and_holds_no_rare_value(frame, tmp_path, capsys):
    assert run("inspect", "in.csv", "--target", "status", "--out", "a.yaml") == 0
    text = (tmp_path / "a.yaml").read_text(encoding="utf-8")
    assert not any(word in text for word in ("Quux", "Ann", "clotted"))
    assert list(yaml.safe_load(text)["columns"]) == list(frame)
    capsys.readouterr()
    assert run("fit", "in.csv", "--columns", "a.yaml", "--out", "m", *QUICK) == 2
    assert "4 questions" in capsys.readouterr().err  # writing them down answers none

    for answer in ("missing: [", "role: drop", "positive: dead"):
        text = text.replace(f"    # {answer}", f"    {answer}")
    text = text.replace("  k:\n", "  k:\n    missing: clotted\n")
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    assert run("inspect", "in.csv", "--out", "a.yaml") == 2
    assert run("inspect", "in.csv", "--columns", "a.yaml", "--out", "b.yaml") == 0
    stated = {"positive": "dead", "drop": [LATER], "missing_codes": ["999", "clotted"]}
    by_options = read_table_cohort(DataSettings("table", "in.csv", "status", **stated))
    for name in ("a.yaml", "b.yaml"):
        by_plan = read_table_cohort(DataSettings("table", "in.csv", columns=name))
        assert by_plan.schema == by_options.schema
        for part in ("values", "outcome", "groups"):
            np.testing.assert_array_equal(getattr(by_plan, part), getattr(by_options, part))

    assert run("fit", "in.csv", "--columns", "b.yaml", "--out", "m", *QUICK) == 0
    assert not any(word in (tmp_path / "m").read_bytes() for word in (b"Quux", b"Ann"))
    X = pd.read_csv("in.csv")
    model = cgain.ClassifierGAIN(columns="b.yaml", epochs=1).fit(X, X.pop("status"))
    assert (model.schema_, model.saved_.outcome.positive) == (by_options.schema, "dead")


NAMES = st.text(st.characters(codec="utf-8"), min_size=1).map(tidy).filter(bool) | st.sampled_from(
    ["no", "007", "1e3", "null", "~", "a: b", "# c", "<<", "x" * 1100]
)


@settings(deadline=None, max_examples=60)
@given(st.lists(NAMES, min_size=1, max_size=4, unique=True))
def test_any_name_survives_the_yaml(tmp_path_factory, names):
    path = tmp_path_factory.getbasetemp() / "names.yaml"
    plan = Plan(tuple(Entry(name, "feature", missing=(name,), blank=name) for name in names))
    path.write_text(plan_text(plan), encoding="utf-8")
    assert load_plan(path) == plan
    assert list(yaml.safe_load(path.read_bytes())["columns"]) == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("columns: {age: {rol: drop}}", 'Did you mean "role"'),
        ("columns: {age: {role: featur}}", 'Did you mean "feature"'),
        ("columns: {age: {keep: perhaps}}", "true or false"),
        ("columns: {age: {type: [a]}}", "one value"),
        ("columns: {age: drop}", "needs keys"),
        ("columns:\n  age:\n  age:\n", 'line 3: "age" is given twice'),
        ("columns: {agee: {role: feature}}", 'no column "agee"'),
        ("columns: [", "line"),
        ("age,status", "no `columns`"),
    ],
)
def test_a_faulty_plan_is_explained(frame, tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_table_cohort(DataSettings("table", "in.csv", "status", columns="a.yaml"))


def test_compare_reads_once_and_advises_its_winner(frame, tmp_path, capsys):
    table = ["in.csv", "--target", "status", "--positive", "dead", "--keep-all"]
    assert run("compare", *table, "--out", "o", *ONE_RUN, "data.drop=[k]") == 0
    shown = capsys.readouterr().out
    assert "k: as asked" in shown
    assert "kept on your word" in shown
    assert "Quux" not in (tmp_path / "o/report.html").read_text(encoding="utf-8")
    (advice,) = commands(shown)
    assert advice[advice.index("--model") + 1] == "logistic"
    assert run(*advice) == 0
    assert "k" in cgain.load("model.cgain").left_out_


def test_compare_never_overwrites_its_input(frame, tmp_path):
    before = (tmp_path / "in.csv").rename("results.csv").read_bytes()
    table = ["results.csv", "--target", "status", "--positive", "dead", "--only", "age"]
    assert run("compare", *table, "--out", ".", *ONE_RUN) == 2
    assert (tmp_path / "results.csv").read_bytes() == before


def test_a_table_with_no_outcome_gives_a_model_that_fills(frame):
    stated = ["--only", "age", "--only", "ward", "--only", "vent", "--value", "NA"]
    assert run("fit", "in.csv", *stated, "--out", "m") == 0
    assert run("impute", "m", "in.csv", "--out", "o.csv") == 0
    filled = pd.read_csv("o.csv", dtype=str, keep_default_na=False)
    assert filled["ward"].equals(frame["ward"])
    assert filled["vent"].equals(frame["vent"].replace("", "no"))


def test_a_stated_encoding_is_used_and_named(tmp_path, capsys):
    rows = "".join(f"{i * 7 % 40 + 0.5},{'男女'[i % 2]}性\n" for i in range(30))
    (tmp_path / "a.csv").write_bytes(f"年龄,性别\n{rows}".encode("gbk"))
    assert run("inspect", tmp_path / "a.csv", "--encoding", "gbk", "--out", tmp_path / "p") == 0
    shown = capsys.readouterr().out
    assert "女性, 男性" in shown
    assert "gbk" in shown
    assert load_plan(tmp_path / "p").file == {"encoding": "gbk"}


def test_inspect_points_out_codes_and_its_plan_keeps_the_reasons(tmp_path, capsys):
    file, plan, rng = tmp_path / "a.csv", tmp_path / "plan.yaml", np.random.default_rng(0)
    cells = {"mrn": range(100), "state": rng.integers(1, 50, 100), "bmi": rng.normal(25, 3, 100)}
    pd.DataFrame(cells).to_csv(file, index=False)
    assert run("inspect", file, "--out", plan) == 0
    assert "--type COL=categorical" in capsys.readouterr().out
    assert run("inspect", file, "--columns", plan, "--drop", "state") == 0
    shown = capsys.readouterr().out
    assert "mrn: an identifier" in shown and "state: as asked" in shown and "--type" not in shown
