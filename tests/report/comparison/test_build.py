import csv
import os
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from cgain.errors import InputError
from cgain.report.comparison.build import build_report
from cgain.store.folder import Store
from tests.report.factory import AWKWARD, make_cohort, make_plan, make_run, make_sweep


def fill(folder, runs):
    store = Store(folder)
    for run in runs:
        store.announce(run.plan)
        store.save(run)
    return store


def program(name):
    if not (path := shutil.which(name)) and not os.environ.get("CI"):
        pytest.skip(f"{name} is not installed")
    assert path, f"CI must install {name}"
    return path


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """An unfinished reproduction, with awkward names and one named patient."""
    folder = tmp_path_factory.mktemp("results")
    sepsis = make_sweep(data="sepsis", protocol="paper", keep=["MRN00007"])
    store = fill(folder, sepsis.runs + make_sweep(data="simulated", rates=(0, 0.2, 0.5)).runs)
    store.announce(make_plan("gain", 0.3, "simulated"), "<img src=x> 100% of $replicas_ diverged")
    store.announce(make_plan("mice", 0.3, "simulated"))
    build_report(folder, [AWKWARD[3], AWKWARD[4]])
    return folder


def test_every_table_and_figure_is_there_in_each_format(folder):
    for subfolder, suffixes in (("tables", "md tex csv"), ("figures", "png pdf")):
        stems = [{f.stem for f in folder.glob(f"{subfolder}/*.{s}")} for s in suffixes.split()]
        assert all(each == stems[0] for each in stems)
        page = (folder / "report.html").read_text()
        assert all(f"{subfolder}/{stem}<" in page for stem in stems[0])
    assert {path.stem[-6:] for path in folder.glob("tables/*table?.md")} == {
        "table4",
        "table6",
        "table7",
    }
    assert (folder / "figures/sepsis-paper-leak.pdf").read_bytes().startswith(b"%PDF")


def test_intervals_are_centred_on_the_scores_of_the_tables(folder):
    def rows(name):
        return list(csv.DictReader((folder / "tables" / name).read_text("utf-8-sig").splitlines()))

    scores = {row["Method"]: row["AUROC (%): Ours"] for row in rows("simulated-native-table6.csv")}
    at_zero = [row for row in rows("simulated-native-intervals.csv") if row["Hidden"] == "0%"]
    assert {row["Method"]: row["AUROC (%)"].split()[0] for row in at_zero} == {
        method: cell.split()[0] for method, cell in scores.items()
    }


def test_simulated_data_is_marked_inside_every_table(folder):
    tables = list(folder.glob("tables/simulated-*"))
    assert tables
    assert all("simulated" in path.read_text().lower() for path in tables)


def test_a_named_patient_is_only_in_a_separate_panel(folder):
    assert len(list(folder.glob("figures/patients/*MRN00007.*"))) == 2
    public = [folder / "report.html", *folder.glob("tables/*")]
    assert not any("MRN000" in path.read_text() for path in public)


def test_the_page_in_a_browser(folder):
    executable = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=executable).new_page()
        requests, trouble = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.goto((folder / "report.html").as_uri())
        text = page.inner_text("body")
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert not trouble
        assert page.locator("script, td img, th i").count() == 0
        assert all(name in text for name in AWKWARD)
        assert "failed: <img src=x> 100%" in text
        assert "Classifier-GAIN did best" in page.locator(".headline").first.inner_text()
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == len(list(folder.glob("figures/*.png")))
        assert min(widths) > 1000
        page.emulate_media(media="print")
        page.set_viewport_size({"width": 680, "height": 1000})  # A4 within its margins
        assert page.evaluate("document.documentElement.scrollWidth") <= 680


def test_the_latex_compiles_with_booktabs_alone(folder, tmp_path):
    tables = "\\clearpage\n".join(path.read_text() for path in folder.glob("tables/*.tex"))
    preamble = r"\documentclass{article}\usepackage{booktabs}\begin{document}"
    (tmp_path / "all.tex").write_text(f"{preamble}\n{tables}\\end{{document}}\n")
    command = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    assert "Overfull" not in done.stdout


@pytest.mark.filterwarnings("error")
def test_the_barest_run_is_reported(tmp_path):
    run = make_run("boosting", seeds=1, rows=12, cohort=make_cohort(rows=12))
    constant = {k: replace(p, risk=np.zeros_like(p.risk)) for k, p in run.predictions.items()}
    fill(tmp_path, [replace(run, predictions=constant)])
    page = build_report(tmp_path).page.read_text()
    assert "No method clearly did better than chance" in page
    assert ">nan" not in page


def test_a_folder_with_nothing_finished_lists_its_runs(tmp_path):
    store = Store(tmp_path)
    store.announce(make_plan("gain"))
    (store.runs / "abc.safetensors").write_bytes(b"cut short")
    page = build_report(tmp_path).page.read_text()
    assert all(word in page for word in ("No run has finished", ">missing<", ">damaged: "))


def test_a_new_report_removes_its_stale_files_and_no_others(tmp_path):
    store = fill(tmp_path, [])
    store.announce(make_plan("boosting"))
    build_report(tmp_path)
    assert (tmp_path / "tables/unfinished.md").exists()
    (tmp_path / "tables/mine.md").write_text("notes")
    store.save(make_run("boosting"))
    build_report(tmp_path)
    assert not (tmp_path / "tables/unfinished.md").exists()
    assert (tmp_path / "tables/mine.md").read_text() == "notes"


def test_an_unknown_feature_is_refused_before_anything_is_written(tmp_path):
    fill(tmp_path, [make_run()])
    with pytest.raises(InputError, match=r'no feature "A\|B"\. Did you mean "a\|b"'):
        build_report(tmp_path, ["A|B"])
    assert not (tmp_path / "report.html").exists()


@pytest.mark.parametrize("name", ["", "absent"])
def test_the_command_refuses_what_is_not_a_results_folder(tmp_path, name):
    command = [sys.executable, "-m", "cgain", "report", str(tmp_path / name)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert str(tmp_path / name) in done.stderr
    assert not list(tmp_path.iterdir())


def test_the_report_needs_no_torch():
    code = "import sys, cgain.report.comparison.build; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
