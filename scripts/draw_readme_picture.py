"""The README's picture: one simulated patient's explanation, beside the model's validation.

    python scripts/draw_readme_picture.py

Plus is fitted on one simulated cohort and applied to another. Of its first 100 patients, the one
shown is the one whose next test is worth most.
"""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from PIL import Image

from cgain import ClassifierGAINPlus
from cgain.data.sources.export import write_cohort
from cgain.data.sources.simulated import simulate_cohort
from cgain.report.rendering.canvas import OUTCOME_COLOURS, canvas, house_style, label_rows
from cgain.report.rendering.clinical import draw_calibration
from cgain.report.wording.phrases import SIMULATED
from cgain.validation.result import Validation

PICTURE = Path(__file__).parents[1] / "docs/images/explained-and-validated.png"
TESTS = ["WBC", "HGB", "Bun", "Creatinine", "D-Dimer", "Factor VII", "PLTs", "PTT"]
REASONS = 7
LOWERS, RAISES = OUTCOME_COLOURS


def cohort(seed: int) -> tuple[pd.DataFrame, pd.Series]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "patients.csv")
        write_cohort(path, simulate_cohort(seed))
        patients = pd.read_csv(path)
    later = ["MOF", "Thromboembolic complication"]  # neither is known on admission
    features = patients.drop(columns=later).rename(columns={"numribfxs": "Rib fractures"})
    return features, patients["MOF"]


def draw_patient(axes: Axes, model: ClassifierGAINPlus, patients: pd.DataFrame) -> None:
    row, test = model.rank_tests(patients, orderable=TESTS).stack().idxmax()
    patient = patients.loc[[row]]
    risk = model.predict_proba(patient)[0, 1]
    low, high = model.predict_interval(patient, orderable=TESTS)[0]
    points = 100 * model.explain(patient).loc[row]
    leading = points[points.abs().nlargest(REASONS).index]
    sizes = [*leading, points.sum() - leading.sum()]
    colours = [RAISES if size > 0 else LOWERS for size in sizes]
    bars = axes.barh(range(len(sizes)), sizes, 0.7, color=colours)
    axes.bar_label(bars, [f"{size:+.1f}".replace("-", "−") for size in sizes], padding=2, size=7)
    values = patient.loc[row, leading.index].dropna()
    names = [f"{n} = {values[n]:g}" if n in values else f"{n} is missing" for n in leading.index]
    label_rows(axes, [*names, f"{len(points) - REASONS} other features"])
    axes.axvline(0, color="black", linewidth=0.6)
    axes.margins(x=0.15)
    axes.set_xlabel(f"Percentage points added to the baseline risk of {model.baseline_:.0%}")
    axes.set_title(
        f"Explained: this patient's risk is {risk:.0%}\n"
        f"Tests may move it to {low:.0%}–{high:.0%}. Next test: {test}",
        size=8.5,
    )


def draw_validation(axes: Axes, validation: Validation) -> None:
    draw_calibration(axes, [(validation.assessment.curve, {"color": LOWERS})])
    found = validation.metrics.set_index("metric")
    auroc = 100 * found.loc["auroc", ["value", "low", "high"]]
    axes.set_title(
        f"Validated on {found.loc['rows', 'value']:,.0f} other patients\n"
        "AUROC {:.0f}% (95% interval {:.0f} to {:.0f})".format(*auroc),
        size=8.5,
    )
    axes.set(xlabel="Predicted risk", ylabel="Observed share")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))


def main() -> None:
    model = ClassifierGAINPlus(random_state=0).fit(*cohort(0))
    patients, outcome = cohort(1)
    drawn = io.BytesIO()
    with house_style():
        figure, (left, right) = canvas(2.6, 1, 2, width_ratios=(3, 2), gridspec_kw={"wspace": 0.08})
        draw_patient(left, model, patients.head(100))
        draw_validation(right, model.validate(patients, outcome))
        figure.suptitle(SIMULATED, x=0.005, ha="left", color="#8a4b00", size=8)
        figure.savefig(drawn, format="png")
    Image.open(drawn).convert("RGB").quantize(128).save(PICTURE, optimize=True)
    print(f"Wrote {PICTURE}.")


if __name__ == "__main__":
    main()
