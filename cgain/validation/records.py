"""A validation's numbers as the rows of metrics.csv."""

import math
from collections.abc import Iterator

from cgain.report.rendering.formats import to_csv
from cgain.report.rendering.table import Row, TextTable, headings
from cgain.report.statistics.measures import Interval, Measures
from cgain.validation.assessment import ALL, Assessment, Part
from cgain.validation.labelled import MODEL

COLUMNS = ("predictor", "group", "metric", "value", "low", "high")
Record = tuple[str, str, str, float, float, float]


def records(found: Assessment) -> Iterator[Record]:
    """One for each predictor, group and metric. A measure that is undefined has none."""
    parts = [(f"{name}={p.group.label}", p) for name, own in found.subgroups.items() for p in own]
    for label, part in [(ALL, found.overall), *parts]:
        for predictor, measures in _measures(part):
            for metric, each in measures.items():
                if not math.isnan(each.value) or not math.isnan(each.low):
                    yield predictor, label, metric, each.value, each.low, each.high


def metrics_csv(found: Assessment) -> bytes:
    """The records, with blanks for the ends of an interval that cannot be given."""
    rows = [
        Row([predictor, group, metric, *map(_plain, numbers)])
        for predictor, group, metric, *numbers in records(found)
    ]
    return to_csv(TextTable("metrics", "", headings(*COLUMNS), rows)).encode()


def _measures(part: Part) -> Iterator[tuple[str, Measures]]:
    yield MODEL, part.group.measures | _counts(part.group.rows, part.group.events)
    for threshold, measures in part.alerts.items():
        yield MODEL, {f"{name}_at_{threshold:g}": each for name, each in measures.items()}
    for name, paired in part.pairs.items():
        differences = {f"{metric}_difference": d for metric, d in paired.difference.items()}
        yield name, paired.score | differences | _counts(paired.rows, paired.events)


def _counts(rows: int, events: int) -> Measures:
    return {"rows": Interval(rows, rows, rows), "events": Interval(events, events, events)}


def _plain(value: float) -> str:
    return f"{value:z.7f}".rstrip("0").rstrip(".").replace("nan", "")
