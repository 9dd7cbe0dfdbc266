"""A GPU beside the same machine's CPU: the time of a fit, what `auto` chooses, and whether the
scores agree. The tables are simulated. Each fit is a new process, so it pays to start the card."""

import argparse
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import torch
from simulated_table import simulate
from sklearn.metrics import roc_auc_score

import cgain

SIZES = ["2000x30", "40000x40", "400000x40", "20000x300"]
ESTIMATORS = ["ClassifierGAINPlus", "ClassifierGAIN"]
TEST_ROWS = 20_000


def fit(estimator: str, size: str, accelerator: str) -> tuple[float, float, np.ndarray, str]:
    """The seconds of the fit, the AUROC and risks of new rows, and the device that was used."""
    rows, columns = map(int, size.split("x"))
    train, test = (
        simulate(n, columns, seed).to_pandas() for seed, n in enumerate([rows, TEST_ROWS])
    )
    known, unseen = train.pop("died"), test.pop("died")
    model = getattr(cgain, estimator)(accelerator=accelerator, random_state=0)
    started = time.perf_counter()
    model.fit(train, known)
    seconds = time.perf_counter() - started
    risk = model.predict_proba(test)[:, 1]
    return (
        seconds,
        roc_auc_score(unseen, risk),
        risk,
        "GPU" if torch.cuda.is_initialized() else "CPU",
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", default=SIZES, help="as ROWSxCOLUMNS")
    parser.add_argument("--estimators", nargs="+", default=ESTIMATORS)
    arguments = parser.parse_args()
    context = get_context("forkserver")
    context.set_forkserver_preload(["__main__", "cgain.training.loop"])  # imports are not timed
    print(
        "| Estimator | Rows × columns | CPU | GPU | `auto` | AUROC, CPU / GPU | Mean gap in risk |"
    )
    print("|---" * 7 + "|")
    for estimator in arguments.estimators:
        for size in arguments.sizes:
            found = []
            for accelerator in ("cpu", "gpu", "auto"):
                with ProcessPoolExecutor(1, context) as fresh:
                    found.append(fresh.submit(fit, estimator, size, accelerator).result())
            seconds, aurocs, risks, devices = zip(*found, strict=True)
            print(
                f"| `{estimator}` | {size.replace('x', ' × ')} | {seconds[0]:.1f} s "
                f"| {seconds[1]:.1f} s | {devices[2]} | {aurocs[0]:.4f} / {aurocs[1]:.4f} "
                f"| {np.abs(risks[0] - risks[1]).mean():.4f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
