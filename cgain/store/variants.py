"""The further settings that tell runs apart."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from cgain.store.run import RunPlan

IDENTITY = ("data", "protocol", "model", "mechanism", "rate")


def belongs_to_model(key: str) -> bool:
    """Whether a setting is a method's own, and so does not change the rows that it meets."""
    return key == "algorithm" or key.startswith("model.")


def variants(plans: Sequence[RunPlan]) -> list[dict[str, Any]]:
    """For each plan, its settings beyond `IDENTITY` in which it differs from a comparable plan.

    A model's settings are compared within one data set and model, the rest within one data set:
    that sepsis and the simulated cohort differ in their batch size tells nothing apart.
    """

    def scope(plan: RunPlan, key: str) -> tuple[str, ...]:
        model = plan.settings["model"] if belongs_to_model(key) else ""
        return key, plan.settings["data"], model

    keys = sorted({key for plan in plans for key in plan.settings} - set(IDENTITY))
    seen = defaultdict(set)
    for plan in plans:
        for key in keys:
            seen[scope(plan, key)].add(repr(plan.settings.get(key)))
    return [
        {key: plan.settings.get(key) for key in keys if len(seen[scope(plan, key)]) > 1}
        for plan in plans
    ]
