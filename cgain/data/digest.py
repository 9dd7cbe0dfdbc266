"""The hash by which stored runs know their data."""

import numpy as np

from cgain.data.cohort import Cohort
from cgain.sealed import checksum, json_array


def data_hash(cohort: Cohort) -> str:
    """Of all that a result depends on, and of no wording. Changing it orphans stored runs."""
    columns = [[column.name, column.kind, column.levels] for column in cohort.schema]
    counts = sorted({int(count) for _, count in cohort.steps})
    numbers = {
        "values": cohort.values,
        "outcome": cohort.outcome,
        "groups": cohort.groups,
        "hideable": cohort.hideable,
        **{f"score {name}": values for name, values in cohort.scores.items()},
    }
    names = {"table": [columns, cohort.target, cohort.positive, counts]}
    roles = [("site", cohort.site), ("time", cohort.time), *(("by", g) for g in cohort.subgroups)]
    for role, grouping in roles:
        if grouping:
            numbers[f"{role} {grouping.name}"] = grouping.codes
            names[f"{role} labels {grouping.name}"] = list(grouping.labels)
    arrays = {  # a NaN has many bit patterns
        name: np.where(np.isnan(array), np.nan, array.astype(np.float64))
        for name, array in numbers.items()
        if array is not None
    }
    return checksum(arrays | {"names": json_array(names)}).hex()[:16]
