"""A results folder sorted into studies, and each study's runs into arms."""

from collections import Counter, defaultdict
from typing import Any

from cgain.methods.registry import UPPER_BOUND
from cgain.report.comparison.study import Arm, Study
from cgain.report.wording.phrases import setting
from cgain.store.run import Contents, Run, RunPlan, Unfinished
from cgain.store.variants import belongs_to_model, variants


def sort_into_studies(contents: Contents) -> list[Study]:
    """One study for each data set, protocol, split and mechanism, in the page's order."""
    entries: list[Run | Unfinished] = [*contents.runs, *contents.unfinished]
    groups = defaultdict(list)
    for entry, variant in zip(entries, variants([entry.plan for entry in entries]), strict=True):
        apart = {key: value for key, value in variant.items() if not belongs_to_model(key)}
        settings = entry.plan.settings
        key = settings["data"], settings["protocol"], repr(apart), settings["mechanism"]
        groups[key].append(entry)
    # With nothing hidden the mechanism has no effect, so one upper bound serves them all.
    for key, group in groups.items():
        if not any(_is_upper_bound(entry.plan) for entry in group):
            siblings = (
                entry for other in groups if other[:3] == key[:3] for entry in groups[other]
            )
            group += [e for e in siblings if isinstance(e, Run) and _is_upper_bound(e.plan)][:1]
    leaders = [groups[key][0].plan for key in sorted(groups)]
    studies = [
        _study(groups[key], _apart(plan, leaders))
        for key, plan in zip(sorted(groups), leaders, strict=True)
    ]
    _mark_versions(studies, contents.latest)

    def place(study: Study) -> tuple[Any, ...]:
        """The paper's studies in its order; of a user's, the one that was run last comes first."""
        data = study.data == "simulated", study.data, study.superseded
        protocol = study.protocol != "paper", study.protocol, study.mechanism
        earlier = not study.follows_paper and not study.keys & contents.latest
        return data, protocol, earlier, -len(study.runs)

    return sorted(studies, key=place)


def _mark_versions(studies: list[Study], latest: frozenset[str]) -> None:
    """Of several versions of one data set, split alike, the last to be asked for is current."""
    for study in studies:
        own: dict[str, tuple[bool, str]] = {}  # for each version: asked for last, and when made
        for other in studies:
            if (other.data, other.site, other.time) == (study.data, study.site, study.time):
                made = max((run.made for run in other.runs.values()), default="")
                recency = bool(other.keys & latest), made
                own[other.data_hash] = max(own.get(other.data_hash, recency), recency)
        if len(own) < 2:
            continue
        digest = study.data_hash
        newest = max(own.values())
        study.superseded = own[digest] != newest and not own[digest][0]
        if study.superseded:
            study.version = f"earlier data ({digest[:8]})"
        elif sum(each == newest or each[0] for each in own.values()) == 1:
            study.version = "current data"
        else:  # one sweep asked for both, or the folder does not say
            study.version = f"data {digest[:8]}"


def _is_upper_bound(plan: RunPlan) -> bool:
    return plan.settings["model"] == UPPER_BOUND and plan.settings["rate"] == 0


def _apart(plan: RunPlan, leaders: list[RunPlan]) -> dict[str, Any]:
    """What a study's title must add to tell it from others of its data set and protocol."""
    peers = [
        other
        for other in leaders
        if all(other.settings[key] == plan.settings[key] for key in ("data", "protocol"))
    ]
    variant = variants([plan, *peers])[0]
    return {key: value for key, value in variant.items() if not belongs_to_model(key)}


def _study(entries: list[Run | Unfinished], apart: dict[str, Any]) -> Study:
    study = Study(entries[0].plan.settings, apart)
    for entry, arm in zip(entries, _arms([entry.plan for entry in entries]), strict=True):
        cell = arm, float(entry.plan.settings["rate"])
        if isinstance(entry, Run):
            study.runs[cell] = entry
        else:
            study.unfinished[cell] = entry
    return study


def _arms(plans: list[RunPlan]) -> list[Arm]:
    """A setting that most of a method's variants share goes unsaid, so that changes stand out."""
    described = [
        (
            plan.settings["model"],
            tuple(setting(k.removeprefix("model."), v) for k, v in own.items()),
        )
        for plan, own in zip(plans, variants(plans), strict=True)
    ]
    kinds = Counter(model for model, _ in set(described))
    sharing = Counter((model, each) for model, own in set(described) for each in own)
    return [
        Arm(model, ", ".join(each for each in own if 2 * sharing[model, each] <= kinds[model]))
        for model, own in described
    ]
