"""A model's YAML into a method."""

from dataclasses import asdict, replace
from importlib import import_module
from typing import Any

from cgain.config.typed import names_of, typed
from cgain.errors import InputError
from cgain.methods.interface import Method


def target_of(name: str, config: dict[str, Any]) -> Any:
    module, _, attribute = str(config.get("_target_")).rpartition(".")
    try:
        return getattr(import_module(module), attribute)
    except (ImportError, AttributeError, ValueError) as error:
        target = config.get("_target_")
        raise InputError(f'model "{name}": _target_ {target} cannot be imported: {error}') from None


def settings_of(name: str, config: dict[str, Any]) -> list[str]:
    """The keys that `model.KEY=` can set for this model."""
    target = target_of(name, config)
    if _is_method(target):
        return names_of(target)
    from inspect import signature

    from cgain.methods.paper.scikit_imputer import ScikitImputerMethod

    classifier = [] if hasattr(target, "predict_proba") else names_of(ScikitImputerMethod)
    return [*signature(target).parameters, *config, *classifier]


def build_method(
    name: str, config: dict[str, Any], presets: dict[str, dict[str, Any]]
) -> tuple[Method, dict[str, Any]]:
    """The method and its settings: the class's defaults, then the data's preset, then `config`."""
    target = target_of(name, config)
    if not _is_method(target):
        return _from_scikit_learn(name, config, presets.get("simple", {}))
    own = {key: value for key, value in config.items() if key != "_target_"}
    preset = dict(presets.get(target.name, {}))
    if "epochs" in own:  # it then sets the length of both of GAIN's stages
        preset.pop("imputer_epochs", None)
    method = typed(target, preset | own, "model.")
    return method, {"class": config["_target_"], **asdict(method)}


def _is_method(target: Any) -> bool:
    return isinstance(target, type) and issubclass(target, Method)


def _from_scikit_learn(
    name: str, config: dict[str, Any], preset: dict[str, Any]
) -> tuple[Method, dict[str, Any]]:
    """A classifier stands alone. An imputer is followed by the same classifier as the baselines."""
    from inspect import signature

    from hydra.errors import HydraException
    from hydra.utils import instantiate

    from cgain.methods.paper.scikit_imputer import ScikitImputerMethod
    from cgain.methods.reference.scikit import ScikitClassifierMethod

    theirs = signature(target_of(name, config)).parameters
    ours = {
        k: v for k, v in config.items() if k in names_of(ScikitImputerMethod) and k not in theirs
    }
    arguments = {key: value for key, value in config.items() if key not in ours}
    try:
        estimator = instantiate(arguments, _convert_="all")
    except HydraException as error:
        raise InputError(f'model "{name}": {error.__cause__ or error}') from None
    settings = {"class" if key == "_target_" else key: value for key, value in arguments.items()}
    if hasattr(estimator, "predict_proba"):
        return ScikitClassifierMethod(estimator), settings
    if hasattr(estimator, "transform"):
        method = typed(ScikitImputerMethod, preset | ours, "model.")
        return replace(method, imputer=estimator), asdict(method) | settings
    raise InputError(
        f'model "{name}": {config["_target_"]} has neither predict_proba nor transform, so it is '
        "no classifier of risk and no imputer."
    )
