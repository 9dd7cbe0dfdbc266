from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from cgain.config import CONF
from cgain.config.compose import compose_fit, compose_sweep
from cgain.data.cohort import Cohort, Grouping
from cgain.data.digest import data_hash
from cgain.data.settings import DataSettings
from cgain.errors import InputError
from cgain.schema import Column

PAPER = {"simple", "mice", "gain", "classifier_gain"}
RATES = [0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]
VALUES, OUTCOME = np.array([[1.0], [np.nan], [3.0]]), np.array([True, False, True])
COHORT = Cohort("table", (Column("age"),), VALUES, OUTCOME, "died", (("rows", 3),))
WARDS = Grouping("ward", ("a", "b"), np.array([0, 1, 1]))


def jobs(*overrides, **options):
    return compose_sweep(overrides, multirun=True, **options).jobs


def grid(found):
    return {(job.model, job.missing.rate) for job in found}


def test_the_named_tables_are_the_papers_grids():
    masked = {(model, rate) for model in PAPER for rate in RATES}
    table4 = jobs("experiment=table4")
    assert grid(table4) == masked | {("simple", 0)}
    assert {(j.data.name, j.protocol, j.split.folds, j.seeds) for j in table4} == {
        ("sepsis", "paper", 1, 5)
    }
    assert grid(jobs("experiment=table6")) == {(model, 0) for model in PAPER}
    assert grid(jobs("experiment=table7")) == masked


@pytest.mark.parametrize(
    ("data", "model", "expected"),
    [
        ("sepsis", "simple", {"epochs": 30, "batch_size": 128, "classifier_hidden": [128, 64]}),
        ("sepsis", "gain", {"imputer_epochs": 20, "alpha": 1, "hint_rate": 0.9, "withheld": 0}),
        ("sepsis", "classifier_gain", {"epochs": 50, "alpha": 20, "hint_rate": 0.5, "k": 1}),
        ("ucsf", "mice", {"epochs": 30, "batch_size": 16, "classifier_hidden": [32, 16]}),
        ("simulated", "gain", {"imputer_epochs": 50, "alpha": 5, "batch_size": 16}),
        ("ucsf", "classifier_gain", {"batch_size": 128, "alpha": 5, "hint_rate": 0.9}),
        ("table", "classifier_gain", {"epochs": None, "batch_size": None}),
    ],
)
def test_defaults_are_appendix_b(data, model, expected):
    (job,) = jobs(f"data={data}", f"model={model}")
    assert {name: getattr(job.method, name) for name in expected} == expected


@pytest.mark.parametrize("name", sorted(path.stem for path in (CONF / "experiment").iterdir()))
def test_the_command_line_narrows_every_experiment(name):
    found = jobs(f"experiment={name}", "model=simple", "missing.rate=0", "seeds=1")
    assert grid(found) == {("simple", 0)}


def test_a_model_setting_goes_to_the_methods_that_have_it():
    found = {
        j.model: j.method for j in jobs("model=simple,gain,boosting", "model.k=2", "model.epochs=3")
    }
    assert (found["gain"].k, found["gain"].imputer_epochs, found["simple"].epochs) == (2, None, 3)


def test_the_readings_change_one_thing_at_a_time():
    found = [job for job in jobs("experiment=readings") if job.model == "classifier_gain"]
    usual, *others = (vars(job.method) | vars(job.split) for job in found)
    changed = {tuple(key for key in usual if other[key] != usual[key]) for other in others}
    singly = {(key,) for key in ("septic", "k", "reduction", "detach", "selection")}
    assert changed == singly | {(), ("generator_rate", "discriminator_rate")}
    assert {job.method.epochs for job in jobs("experiment=readings", "model.epochs=2")} == {2}


def test_a_range_names_exact_rates():
    assert [job.missing.rate for job in jobs("missing.rate=range(0.2,0.51,0.05)")] == RATES


@pytest.mark.parametrize(
    "text", ["007", "Yes", "a, b (1) [x]=#é", "${oc.env:HOME}", "null", "???", r"\${a"]
)
def test_users_text_stays_text(text):
    keys = ("data.path", "data.target", "data.positive", "data.drop", "out")
    request = compose_sweep(["data=table", *(f"{key}={text}" for key in keys)], multirun=True)
    (job,) = request.jobs
    assert (job.data.path, job.data.target, job.data.positive) == (text,) * 3
    assert (job.data.drop, request.out) == ([text], Path(text))


def test_lists_and_tables_of_text_keep_their_zeros():
    (job,) = jobs(
        "data=table",
        "data.missing_codes=[007, no]",
        "data.types={a: numeric}",
        "data.types.b c=binary",
    )
    assert job.data.missing_codes == ["007", "no"]
    assert job.data.types == {"a": "numeric", "b c": "binary"}


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("model=simple,gian", 'Did you mean "gain"'),
        ("mising.rate=0.2", 'Did you mean "missing.rate"'),
        ("model.epoch=3", 'Did you mean "model.epochs"'),
        ("missing.rate=0.2,1.5", "missing.rate"),
        ("missing.rate=lots", "missing.rate=lots"),
        ("missing.mechanism=mcr", 'missing.mechanism .* Did you mean "mcar"'),
        ("split.folds=0", "split.folds must be"),
        ("split.seed=-1", "split.seed must be"),
        ("split.min_importance=2", "split.min_importance must be"),
        ("model.epochs=0", "model.epochs must be at least 1"),
        ("model.learning_rates=[]", "model.learning_rates"),
        ("model.learning_rates=[a]", "model.learning_rates"),
        ("seeds=0", "seeds"),
        ("trainer.accelerator=tpu", "trainer.accelerator must be auto, cpu or gpu"),
        ("experiment=table5", "table5"),
        ("hydra.launcher.njobs=1", "njobs"),
        ("seeds=(", "cannot be read"),
        ("seeds", "key=value"),
    ],
)
def test_a_mistake_is_named(override, message):
    with pytest.raises(InputError, match=message):
        jobs(override)


def test_several_values_need_multirun():
    with pytest.raises(InputError, match="Add -m"):
        compose_sweep(["seeds=1,2"], multirun=False)


def test_one_model_refuses_the_settings_of_a_sweep():
    assert compose_fit("gain", ["model.learning_rates=0.01"]).method.learning_rates == [0.01]
    with pytest.raises(InputError, match="no effect"):
        compose_fit("gain", ["missing.rate=0.2"])


def test_a_users_yaml_adds_a_scikit_learn_classifier(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model/forest.yaml").write_text("_target_: sklearn.ensemble.RandomForestClassifier")
    (job,) = jobs("model=forest", "model.max_depth=3", config_dir=tmp_path)
    assert isinstance(job.method.estimator, RandomForestClassifier)
    assert (job.model, job.method.estimator.max_depth) == ("forest", 3)


def test_slurm_settings_come_from_ours_then_an_experiment_then_the_command_line(tmp_path):
    (tmp_path / "experiment").mkdir()
    (tmp_path / "experiment/big.yaml").write_text(
        "# @package _global_\ndefaults:\n  - override /hydra/launcher: submitit_slurm\n"
        "hydra: {launcher: {mem_gb: 16, partition: long}}"
    )
    request = compose_sweep(["experiment=big", "hydra.launcher.partition=short"], True, tmp_path)
    settings = request.launcher_config.hydra.launcher
    assert (settings.cpus_per_task, settings.mem_gb, settings.partition) == (1, 16, "short")


def test_a_users_config_yaml_is_not_passed_over_in_silence(tmp_path):
    (tmp_path / "config.yaml").write_text("seeds: 2")
    with pytest.raises(InputError, match="Rename"):
        jobs(config_dir=tmp_path)


def with_model(folder, text):
    (folder / "model").mkdir(exist_ok=True)
    (folder / "model/mine.yaml").write_text(text)
    return folder


def test_an_interpolation_follows_each_job(tmp_path):
    mine = with_model(tmp_path, "defaults: [classifier_gain]\nwithheld: ${missing.rate}")
    found = jobs("model=mine", "missing.rate=0.2,0.5", config_dir=mine)
    assert [(job.method.withheld, job.method.alpha) for job in found] == [(0.2, 5), (0.5, 5)]


def test_an_empty_subclass_keeps_appendix_b_and_is_stored_apart(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "my_variant.py").write_text(
        "from cgain.methods.registry import METHODS\nclass Variant(METHODS['gain']): pass"
    )
    (parent,) = jobs("model=mine", config_dir=with_model(tmp_path, "defaults: [gain]"))
    (child,) = jobs("model=mine", config_dir=with_model(tmp_path, "_target_: my_variant.Variant"))
    assert vars(child.method) == vars(parent.method)
    assert (child.method.imputer_epochs, child.method.alpha) == (50, 5)
    assert child.plan(COHORT, "0", "").key != parent.plan(COHORT, "0", "").key


def test_a_target_that_cannot_be_imported_is_named(tmp_path):
    mine = with_model(tmp_path, "_target_: cgain.methods.gain.GAINMethod")
    with pytest.raises(InputError, match=r"gain\.GAINMethod cannot be imported"):
        jobs("model=mine", config_dir=mine)


def test_the_key_of_a_stored_run_is_pinned():
    (job,) = jobs("model=simple", "model.selection=auroc")
    plan = job.plan(COHORT, data_hash(COHORT), "")
    assert plan.settings["model.method"] == "simple"
    assert plan.key == "2577f7d336825d438a00"


@pytest.mark.parametrize(
    ("change", "same"),
    [
        ({"steps": (("reworded", 3), ("and one more", 3)), "source": "b.csv"}, True),
        ({"values": np.array([[1.0], [-np.nan], [3.0]])}, True),
        ({"values": np.array([[1.0], [np.nan], [4.0]])}, False),
        ({"site": WARDS}, False),
        ({"time": WARDS}, False),
        ({"subgroups": (WARDS,)}, False),
        ({"scores": {"sofa": np.arange(3.0)}}, False),
    ],
)
def test_the_hash_follows_the_data_and_not_its_wording(change, same):
    assert (data_hash(replace(COHORT, **change)) == data_hash(COHORT)) == same


def test_an_override_adds_to_the_columns_that_options_dropped():
    given = DataSettings("table", "${a}.csv", "y", drop=["mrn"], missing_codes=["???"])
    (job,) = jobs("data=table", "data.drop=[late]", "data.target=z", data=given)
    assert job.data == replace(given, target="z", drop=["mrn", "late"])
