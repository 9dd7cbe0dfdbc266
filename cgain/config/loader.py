"""Hydra's view of conf/ and of the user's own config folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.utils import create_config_search_path
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from cgain.errors import InputError, suggestion

PACKAGE = Path(__file__).parents[1]
# A wheel carries conf/ inside the package; a checkout has it alongside.
CONF = PACKAGE / "conf" if (PACKAGE / "conf").is_dir() else PACKAGE.parent / "conf"


class Configs:
    def __init__(self, config_dir: Path | None = None) -> None:
        version.setbase("1.3")
        setup_globals()
        search_path = create_config_search_path(f"file://{CONF}")
        if config_dir:
            _check_config_dir(config_dir)
            theirs = f"file://{config_dir.absolute()}"
            search_path.prepend("command-line", theirs, anchor=SearchPathQuery("schema"))
        self.loader = ConfigLoaderImpl(search_path)

    def choose(self, group: str, option: Any) -> str:
        """The override that selects an option, once it is known to exist."""
        options = self.loader.get_group_options(group)
        if option not in options:
            hint = suggestion(str(option), options)
            if str(option).startswith("submitit"):
                hint = ' It comes with the "slurm" extra of cgain.'
            raise InputError(
                f'there is no {group} "{option}".{hint} The choices are {", ".join(options)}.'
            )
        return f"{group}={option}"

    def compose(self, overrides: Sequence[str]) -> DictConfig:
        try:
            return self.loader.load_configuration("config", list(overrides), RunMode.MULTIRUN)
        except (HydraException, OmegaConfBaseException, YAMLError) as error:
            raise InputError(first_lines(error.__cause__ or error)) from None


def _check_config_dir(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"--config-dir: there is no folder {folder}.")
    for ours in CONF.rglob("*.yaml"):
        theirs = folder / ours.relative_to(CONF)
        if theirs.exists() and not theirs.samefile(ours):  # Hydra would pass over it in silence
            raise InputError(f"{theirs} has the name of one of cgain's own configs. Rename it.")


def first_lines(error: BaseException) -> str:
    """A library's message, without the search paths and object types that follow it."""
    lines = str(error).strip().partition("\n\n")[0].splitlines()
    return " ".join(line.strip() for line in lines if not line.startswith("    "))
