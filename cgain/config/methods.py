"""A model's YAML into a method."""

from dataclasses import asdict, replace
from functools import cache
from inspect import signature
from typing import Any

from hydra.errors import HydraException
from hydra.utils import instantiate

from cgain.config.loader import explained
from cgain.config.overrides import escaped
from cgain.config.typed import names_of, typed
from cgain.errors import InputError
from cgain.methods.interface import Method
from cgain.methods.paper.scikit_imputer import ScikitImputerMethod
from cgain.methods.reference.scikit import ScikitClassifierMethod
from cgain.methods.registry import METHODS, UPPER_BOUND


def settings_of(name: str, config: dict[str, Any]) -> list[str]:
    """The keys that `model.KEY=` can set for this model."""
    target = _target(name, str(config.get("_target_")))
    if _is_method(target):
        return names_of(target)
    classifier = [] if hasattr(target, "predict_proba") else names_of(ScikitImputerMethod)
    return [*signature(target).parameters, *config, *classifier]


def build_method(name: str, config: dict[str, Any], preset: str) -> tuple[Method, dict[str, Any]]:
    """The method and its settings: the class's defaults, then the data's preset, then `config`.

    The settings name a shipped `method`, or else a `class`, but no module: files may move.
    """
    target = _target(name, config["_target_"])
    own = {key: value for key, value in config.items() if key != "_target_"}
    named = {"method": target.name} if target in METHODS.values() else {"class": target.__name__}
    if _is_method(target):
        defaults = dict(target.presets.get(preset, {}))
        if "epochs" in own:  # it then sets the length of both of GAIN's stages
            defaults.pop("imputer_epochs", None)
        method = typed(target, defaults | own, "model.")
        return method, named | asdict(method)

    # A classifier stands alone. An imputer is followed by the same classifier as the baselines.
    for_classifier = set(names_of(ScikitImputerMethod)) - set(signature(target).parameters)
    ours = {key: own.pop(key) for key in for_classifier & set(own)}
    with explained(f'model "{name}": '):
        estimator = instantiate({"_target_": config["_target_"]} | escaped(own), _convert_="all")
    if hasattr(estimator, "predict_proba"):
        return ScikitClassifierMethod(estimator), named | own
    if hasattr(estimator, "transform"):
        defaults = METHODS[UPPER_BOUND].presets.get(preset, {})
        method = typed(ScikitImputerMethod, defaults | ours, "model.")
        return replace(method, imputer=estimator), asdict(method) | named | own
    raise InputError(
        f'model "{name}": {config["_target_"]} has neither predict_proba nor transform, so it is '
        "no classifier of risk and no imputer."
    )


@cache
def _target(name: str, path: str) -> Any:
    try:
        return instantiate({"_target_": path}, _partial_=True).func
    except HydraException as error:
        reason = str(error.__cause__ or error).replace("\n", " ")
        raise InputError(f'model "{name}": _target_ {path} cannot be imported: {reason}') from None


def _is_method(target: Any) -> bool:
    return isinstance(target, type) and issubclass(target, Method)
