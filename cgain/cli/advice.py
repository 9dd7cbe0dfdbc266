"""What to do after a comparison."""

import json
from dataclasses import replace
from pathlib import Path

from cgain.cli.sweeping import SweepResult
from cgain.config.keys import overrides_of
from cgain.data.settings import DataSettings
from cgain.saved.fit import can_be_saved
from cgain.tables.plan.options import OPTIONS, flag_words
from cgain.tables.wording import shell_command


def advice(result: SweepResult, overrides: list[str], config_dir: Path | None) -> list[str]:
    """Which method won, and the command that saves the best of those that can be saved."""
    if (verdict := result.verdict) is None:
        return []
    jobs = {job.model: job for job in result.jobs}
    ranked = [pair for pair in zip(verdict.models, verdict.labels, strict=True) if pair[0] in jobs]
    best = next(((name, label) for name, label in ranked if can_be_saved(jobs[name].method)), None)
    if best is None:
        return [verdict.headline, "`cgain fit` can save none of the methods that were compared."]
    if not verdict.beats_chance:
        lead = f"Such a model is not to be relied on. To save {best[1]} even so:"
    elif best[0] == verdict.models[0]:
        lead = f"To save {best[1]}:"
    else:
        lead = f"`cgain fit` cannot save {verdict.labels[0]}. The best that it can is {best[1]}:"
    own = ["--config-dir", str(config_dir)] if config_dir else []
    job = jobs[best[0]]
    words = [*_fit_words(job.data), *own, "--model", best[0], "--out", "model.cgain"]
    for name, value in job.method_settings.items():
        if overrides_of(overrides, f"model.{name}="):
            words.append(f"model.{name}={json.dumps(value, separators=(',', ':'))}")
    if job.split.inner_folds and not job.method.cross_fits:  # the model that was scored
        words.append(f"split.inner_folds={job.split.inner_folds}")
    return [verdict.headline, lead, f"  {shell_command(words)}"]


def _fit_words(data: DataSettings) -> list[str]:
    """`cgain fit`, with the features that this command read."""
    held_out = [name for name in (data.site, data.time) if name and name not in data.drop]
    kept = {key: [n for n in getattr(data, key) if n not in held_out] for key in ("keep", "only")}
    data = replace(data, drop=[*data.drop, *held_out], keep=kept["keep"], only=kept["only"])
    words = ["cgain", "fit", str(data.path), *(["--target", data.target] if data.target else [])]
    for name, option in OPTIONS.items():
        if option.group != "comparing":
            words += flag_words(name, getattr(data, name))
    return words
