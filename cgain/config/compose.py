"""Overrides into the jobs of a sweep. Every mistake is raised here, before anything runs."""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import chain, product
from pathlib import Path
from typing import Any

import yaml
from omegaconf import DictConfig, OmegaConf

from cgain.config.keys import overrides_of
from cgain.config.loader import Configs, explained
from cgain.config.methods import build_method, settings_of
from cgain.config.overrides import Axes, escaped, parse
from cgain.config.settings import GROUPS, KEYS, SECTIONS, RunSettings
from cgain.config.typed import typed
from cgain.data.settings import DataSettings
from cgain.errors import InputError, check_known, require
from cgain.experiment.job import Job
from cgain.methods.registry import UPPER_BOUND

MOST_JOBS = 20_000


@dataclass(frozen=True)
class Request:
    """The jobs that a command line asks for, and where their results go."""

    jobs: list[Job]
    out: Path
    configs: Configs
    launcher_config: DictConfig
    job_configs: list[dict[str, Any]]  # as composed and resolved

    def to_yaml(self, part: str) -> str:
        """Each job's config with all its model's settings, Hydra's own, or both."""
        documents = []
        for job, config in zip(self.jobs, self.job_configs, strict=True):
            keys = settings_of(job.model, config["model"])
            model = {key: value for key, value in job.method_settings.items() if key in keys}
            documents.append(config | {"model": config["model"] | model})
        hydra = [{"hydra": OmegaConf.to_container(self.launcher_config.hydra)}]
        shown = {"job": documents, "hydra": hydra, "all": hydra + documents}[part]
        return yaml.safe_dump_all(shown, sort_keys=False, allow_unicode=True)


def compose_sweep(
    arguments: Sequence[str],
    multirun: bool,
    config_dir: Path | None = None,
    data: DataSettings | None = None,
) -> Request:
    """`data`, if given, lies under the overrides, which add to its lists and tables."""
    configs = Configs(config_dir)
    axes, for_hydra = parse(arguments, configs, multirun)
    experiment = [configs.choose("experiment", name) for name in axes.pop("experiment", [])]
    if len(experiment) > 1:
        raise InputError("experiment takes one name. Run each in turn, with the same out=.")
    base = configs.compose(*experiment, *for_hydra)
    if base.hydra.runtime.choices["hydra/launcher"] == "submitit_slurm":
        # A defaults list cannot refer to the launcher, which Hydra chooses later.
        base = configs.compose(*experiment, "hydra/launcher_defaults=submitit_slurm", *for_hydra)
    workers = base.hydra.launcher.get("n_jobs")
    require(workers != 0, "hydra.launcher.n_jobs", workers, "a count, or -1 for every core")
    named = [f"{key}={values}" for key, values in (base.hydra.sweeper.params or {}).items()]
    given, axes = axes, parse(named, configs, multirun=True)[0] | axes
    # The command line outranks a change, so a change that it names all of is no change.
    changes = typed(RunSettings, {"changes": given.get("changes", [list(base.changes)])[0]}).changes
    changed = [parse(change.split(), configs, multirun=True)[0] for change in changes]
    grids = [axes, *(axes | change | given for change in changed if change.keys() - given.keys())]
    for key in chain(*grids):
        if not key.startswith("model."):
            check_known("setting", key, [*KEYS, "experiment"])
    if (count := sum(math.prod(map(len, grid.values())) for grid in grids)) > MOST_JOBS:
        raise InputError(f"the sweep has {count:,} jobs. Split it into parts of {MOST_JOBS:,}.")

    @cache  # composing takes a tenth of a second, so plain values are set on copies
    def compose_groups(*choices: tuple[str, str]) -> tuple[str, Any]:
        config = configs.compose(*experiment, *(configs.choose(*choice) for choice in choices))
        own = OmegaConf.masked_copy(config, [str(key) for key in config if key != "hydra"])
        return config.hydra.runtime.choices["model"], OmegaConf.to_container(own)

    model_keys: set[str] = set()

    def compose_job(point: dict[str, Any]) -> tuple[str, Any]:
        name, config = deepcopy(compose_groups(*((g, str(point[g])) for g in GROUPS if g in point)))
        # In a sweep over methods, a setting goes to those that have it.
        model_keys.update(own := [f"model.{key}" for key in settings_of(name, config["model"])])
        for key, value in point.items():
            section, _, setting = key.rpartition(".")
            if key in (*KEYS, *own) and key not in GROUPS:
                (config[section] if section else config)[setting] = value
        if data:
            config["data"] = _overridden(escaped(asdict(data)), point)
        if "${" in str(config):
            with explained():
                config = OmegaConf.to_container(OmegaConf.create(config), resolve=True)
        return name, config

    composed = []
    for point in chain(*map(_points, grids)):
        composed.append(compose_job(point))
        if composed[-1][1]["upper_bound"]:
            composed.append(compose_job(point | {"model": UPPER_BOUND, "missing.rate": 0.0}))
    for key in axes:
        if key.startswith("model."):
            check_known("setting", key, sorted(model_keys))
    built: dict[str, Any] = {}
    jobs, outs = zip(*(_job(name, config, built) for name, config in composed), strict=True)
    require(len(set(outs)) == 1, "out", sorted(set(outs)), "one folder for the whole sweep")
    if any(job.data.name != "simulated" for job in jobs):  # the path is then meant for the others
        jobs = tuple(
            replace(job, data=DataSettings()) if job.data.name == "simulated" else job
            for job in jobs
        )
    return Request(list(jobs), Path(outs[0]).expanduser(), configs, base, [c for _, c in composed])


def compose_data(data: DataSettings, overrides: list[str]) -> DataSettings:
    """The settings with the `data.` overrides applied, which add to their lists and tables."""
    if own := overrides_of(overrides, "data."):
        return compose_sweep(["data=table", *own], False, None, data).jobs[0].data
    return data


def compose_fit(name: str, overrides: list[str], config_dir: Path | None = None) -> Job:
    """The job of one method, with the defaults for users' tables."""
    known = ("model.", "data.", "split.inner_folds=", "trainer.accelerator=")
    for override in overrides:
        if not overrides_of([override], *known):
            raise InputError(
                f'"{override}" has no effect on one model. Its settings are model.NAME=VALUE, '
                "data.NAME=VALUE, split.inner_folds and trainer.accelerator."
            )
    (job,) = compose_sweep(["data=table", f"model={name}", *overrides], False, config_dir).jobs
    return job


def _points(axes: Axes) -> list[dict[str, Any]]:
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _overridden(data: dict[str, Any], point: dict[str, Any]) -> dict[str, Any]:
    """A column that an option dropped must not come back because an override drops another."""
    for name, given in data.items():
        if (value := point.get(f"data.{name}", given)) != given:
            if isinstance(given, list):
                value = list(dict.fromkeys([*given, *value]))
            data[name] = given | value if isinstance(given, dict) else value
    return data


def _job(name: str, config: dict[str, Any], built: dict[str, Any]) -> tuple[Job, str]:
    def once(build: Callable[..., Any], *arguments: Any) -> Any:
        if repr(arguments) not in built:
            built[repr(arguments)] = build(*arguments)
        return built[repr(arguments)]

    data, split, missing, trainer = (
        once(typed, kind, config[section], f"{section}.") for section, kind in SECTIONS.items()
    )
    run = once(typed, RunSettings, {k: config[k] for k in config if k not in (*SECTIONS, "model")})
    method, settings = once(build_method, name, config["model"], run.preset)
    fixed = run.seeds, trainer.accelerator, trainer.tensorboard, run.keep_patients
    return Job(data, run.protocol, split, missing, name, method, settings, *fixed), run.out
