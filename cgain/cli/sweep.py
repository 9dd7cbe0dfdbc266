"""Run one setting, or with -m every combination of several."""

import argparse
import textwrap

from cgain.cli.settings_options import add_settings_options
from cgain.cli.sweeping import run_sweep
from cgain.config import CONF


def _choices(group: str) -> str:
    names = ", ".join(sorted(path.stem for path in (CONF / group).glob("*.yaml")))
    return textwrap.fill(names, 75).replace("\n", "\n" + 23 * " ")


SETTINGS = f"""\
settings, as KEY=VALUE (with -m, KEY=A,B sweeps over both):
  data                 simulated (default), sepsis, ucsf or table; with data.path, data.target
  model                {_choices("model")}
  model.NAME           a model's setting, such as epochs, learning_rates or k; --cfg job lists them
  missing.rate         the share of cells hidden on top of the real gaps (default 0)
  missing.mechanism    mcar (default), mar or mnar
  protocol             native (default), knn_smote or paper
  seeds                how many initialisations (default 5)
  experiment           {_choices("experiment")}
  trainer.accelerator  auto (default), cpu or gpu
  out                  the results folder (default outputs/runs); running again resumes

examples:
  cgain -m model=simple,gain missing.rate=0.2,0.5
  cgain compare patients.csv --target died --out comparison
"""


def configure(parser: argparse.ArgumentParser) -> None:
    add_settings_options(parser, "see below")
    parser.add_argument("-m", "--multirun", action="store_true", help="sweep over listed values")
    parser.add_argument("--dry-run", action="store_true", help="list the jobs and their settings")
    parser.add_argument("--cfg", choices=["job", "hydra", "all"], help="print the config as YAML")


def run(arguments: argparse.Namespace) -> int:
    from cgain.config.compose import compose_sweep

    request = compose_sweep(arguments.overrides, arguments.multirun, arguments.config_dir)
    if arguments.cfg:
        print(request.to_yaml(arguments.cfg), end="")
    elif arguments.dry_run:
        lines = (f"{job.label} seeds={job.seeds} {job.method_settings}" for job in request.jobs)
        print(*dict.fromkeys(lines), sep="\n")
    else:
        return run_sweep(request).status
    return 0
