"""Each method in words, as its runs were fitted."""

from dataclasses import fields
from typing import Any, cast

from cgain.methods.registry import METHODS
from cgain.report.comparison.study import Study
from cgain.report.wording.phrases import setting
from cgain.tables.wording import joined

SELECTION = {
    "auroc": "Its epoch and learning rate were chosen by AUROC on development rows.",
    "log_loss": "Its epoch and learning rate were chosen by log loss on development rows.",
    "last": "Its last epoch was kept.",
}


def descriptions(study: Study) -> list[tuple[str, str]]:
    """Each method's label and text. A variant has its own only where the text differs."""
    texts: dict[tuple[str, str], str] = {}
    for arm in study.arms:
        if runs := study.runs_of(arm):
            texts.setdefault((arm.model, _describe(study, runs[0].plan.settings)), arm.label)
    return [(label, text) for (_, text), label in texts.items()]


def _describe(study: Study, settings: dict[str, Any]) -> str:
    own = {k.removeprefix("model."): v for k, v in settings.items() if k.startswith("model.")}
    if not (method := METHODS.get(own.get("method") or settings["model"])):
        return "It is a method that the user added."
    sentences = [f"It {method.description}."]
    usual = {each.name: each.default for each in fields(cast(Any, method))}
    switches = [
        setting(k, v) for k, v in own.items() if isinstance(v, bool) and v != usual.get(k, v)
    ]
    if switches:
        sentences = [f"By default it {method.description}. Here, though, {joined(switches)}."]
    if str(settings["algorithm"]).split(".")[-1] != str(method.version):
        sentences = ["An earlier version of cgain fitted it, in another way than today's."]
    if settings["model"] != method.name:
        sentences.insert(0, f"It is {method.label}, with the settings listed below.")
    sentences.append(SELECTION.get(own.get("selection", ""), ""))
    folds, smote = settings.get("split.inner_folds"), study.uses_smote
    if folds and not method.cross_fits and not smote:
        sentences.append(
            f"It was fitted {folds} times, each time with another part of the training and "
            "development rows held out; the mean of those fits was calibrated on the held-out rows."
        )
    return " ".join(filter(None, sentences))
