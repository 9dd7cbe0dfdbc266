"""results.csv: one row for each setting and seed."""

import csv
import io
from collections.abc import Sequence

from cgain.store.run import Run
from cgain.store.variants import IDENTITY, variants


def results_csv(runs: Sequence[Run]) -> bytes:
    """The whole file. A further column tells apart the runs that differ in another setting."""
    further = variants([run.plan for run in runs])
    rows = [
        {name: run.plan.settings[name] for name in IDENTITY} | {"seed": seed} | scores | own
        for run, own in zip(runs, further, strict=True)
        for seed, scores in enumerate(run.scores)
    ]
    columns = [*IDENTITY, "seed", *(name for run in runs for name in run.scores[0])]
    columns += sorted({name for own in further for name in own})
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(columns)), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode()
