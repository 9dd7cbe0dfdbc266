"""Install cgain into a clean environment outside the checkout, and use it there.

wheel   a wheel built from the source distribution, with the locked dependencies
git     the last commit, from a git URL, with the locked dependencies
lowest  the wheel, with each dependency at its lower bound. torch stays at its locked version:
        on Linux any other is a CUDA build of several gigabytes
"""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
import time
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LOCK = ROOT / "requirements.lock"
IMPORT_EVERYTHING = """
import importlib.util, pathlib, pkgutil, sys, cgain
assert pathlib.Path(cgain.__file__).is_relative_to(sys.prefix), cgain.__file__
assert pathlib.Path(cgain.__file__).with_name("py.typed").exists()
for module in pkgutil.walk_packages(cgain.__path__, "cgain."):
    if module.name != "cgain.config.cluster" or importlib.util.find_spec("submitit"):
        importlib.import_module(module.name)
"""


def run(folder: Path, *command: str | Path) -> None:
    """Quiet unless it fails."""
    started = time.monotonic()
    # PYTHONPATH could bring in the checkout; PYTHONDONTWRITEBYTECODE would slow every step.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    environment["CGAIN_CACHE"] = str(folder / "cache")
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    shown = " ".join([Path(command[0]).name, *(str(word).split()[0] for word in command[1:])])
    if done.returncode:
        sys.exit(f"{done.stdout}{done.stderr}\n{shown} exited with {done.returncode}.")
    print(f"{time.monotonic() - started:4.0f} s  {shown[:110]}", flush=True)


def lower_bounds() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    required = " ".join(project["dependencies"] + project["optional-dependencies"]["slurm"])
    bounds = dict(re.findall(r"([\w-]+)>=([\d.]+)", required))
    bounds["torch"] = dict(line.split("==") for line in LOCK.read_text().split())["torch"]
    print(f"torch stays at {bounds['torch']}: its lower bound is not tried.")
    return "".join(f"{name}=={version}\n" for name, version in bounds.items())


def install(mode: str, folder: Path) -> Path:
    """Returns the new environment's Python."""
    if mode == "git":
        source = f"git+{ROOT.as_uri()}"
    else:
        run(folder, sys.executable, "-m", "build", "--outdir", "dist", ROOT)
        (wheel,) = folder.glob("dist/*.whl")
        source = f"{wheel}[slurm]" if mode == "lowest" else str(wheel)
    (folder / "versions.txt").write_text(lower_bounds() if mode == "lowest" else LOCK.read_text())
    venv.create(folder / "venv", symlinks=True)
    python = folder / "venv/bin/python"
    # Most of the installed files are never imported, and compiling them would double the time.
    pip = (sys.executable, "-m", "pip", "--python", python, "install", "--no-compile")
    run(folder, *pip, "--constraint", "versions.txt", source)
    return python


def column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


def use(python: Path, folder: Path) -> None:
    cgain = python.with_name("cgain")
    run(folder, python, "-c", IMPORT_EVERYTHING)

    (folder / "mine/model").mkdir(parents=True)
    (folder / "mine/model/trees.yaml").write_text(
        "_target_: sklearn.ensemble.ExtraTreesClassifier\nn_estimators: 5\n"
    )
    models = ["trees", *sorted(path.stem for path in (ROOT / "conf/model").iterdir())]
    sweep = ("-m", "--config-dir", "mine", "experiment=quickstart", f"model={','.join(models)}")
    small = ("model.epochs=1", "seeds=1", "split.folds=1", "model.learning_rates=0.002")
    run(folder, cgain, *sweep, *small, "protocol=knn_smote", "out=results")
    assert set(column(folder / "results/results.csv", "model")) == set(models)

    run(folder, cgain, "report", "results")
    page = (folder / "results/report.html").read_text()
    assert "<table" in page and "font-family" in page, "the report lacks its tables or its style"
    assert any(folder.glob("results/figures/*.png"))

    run(folder, cgain, "simulate", "cohort.csv")
    run(folder, cgain, "fit", "cohort.csv", "--target", "MOF", "--out", "model", "model.epochs=2")
    run(folder, cgain, "predict", "model", "cohort.csv", "--out", "risks.csv")
    risks = [float(risk) for risk in column(folder / "risks.csv", "risk")]
    assert len(risks) == len(column(folder / "cohort.csv", "MOF"))
    assert 0 <= min(risks) < max(risks) <= 1


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("mode", choices=("wheel", "git", "lowest"))
    parser.add_argument("--keep", type=Path, metavar="DIR", help="work in this new folder")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="cgain-install-") as scratch:
        folder = (arguments.keep or Path(scratch) / "work").resolve()
        folder.mkdir()
        use(install(arguments.mode, folder), folder)
    print(f"{arguments.mode}: cgain installs, sweeps, reports, fits and predicts.")


if __name__ == "__main__":
    main()
