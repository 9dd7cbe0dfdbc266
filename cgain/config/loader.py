"""Hydra's view of conf/ and of the user's own config folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hydra import initialize_config_dir
from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.global_hydra import GlobalHydra
from hydra.core.plugins import Plugins
from hydra.errors import HydraException
from hydra.plugins.search_path_plugin import SearchPathPlugin
from hydra.types import RunMode
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException
from yaml import YAMLError

from cgain.config import CONF
from cgain.errors import InputError, check_known


class UsersFolder(SearchPathPlugin):
    """Hydra's way to be told of `--config-dir`. It makes the plugin itself, so `path` is shared."""

    path: Path | None = None

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        """Search the user's folder after cgain's own."""
        if self.path:
            search_path.append("command-line", f"file://{self.path.absolute()}")


class Configs:
    """The shipped configs, and those in the user's `config_dir`."""

    def __init__(self, config_dir: Path | None = None) -> None:
        if config_dir:
            _check_config_dir(config_dir)
        UsersFolder.path = config_dir
        Plugins.instance().register(UsersFolder)
        with initialize_config_dir(str(CONF), version_base="1.3"):
            self.loader = GlobalHydra.instance().config_loader()

    def choose(self, group: str, option: Any) -> str:
        """The override that selects an option, once it is known to exist."""
        options = self.loader.get_group_options(group)
        if option not in options and str(option).startswith("submitit"):
            raise InputError(f'The {group} "{option}" comes with the "slurm" extra of cgain.')
        check_known(group, str(option), options)
        return f"{group}={option}"

    def compose(self, *overrides: str) -> DictConfig:
        """The whole config under these overrides. Raises InputError for any that Hydra refuses."""
        with explained():
            return self.loader.load_configuration("config", list(overrides), RunMode.MULTIRUN)


def _check_config_dir(folder: Path) -> None:
    if not folder.is_dir():
        raise InputError(f"--config-dir: there is no folder {folder}.")
    for ours in CONF.rglob("*.yaml"):
        theirs = folder / ours.relative_to(CONF)
        if theirs.exists() and not theirs.samefile(ours):  # Hydra would pass over it in silence
            raise InputError(f"{theirs} has the name of one of cgain's own configs. Rename it.")


@contextmanager
def explained(subject: str = "") -> Iterator[None]:
    """Hydra's errors as bad input, without the search paths and object types that follow them."""
    try:
        yield
    except (HydraException, OmegaConfBaseException, YAMLError) as error:
        lines = str(error.__cause__ or error).strip().partition("\n\n")[0].splitlines()
        reason = " ".join(line.strip() for line in lines if not line.startswith("    "))
        raise InputError(subject + reason) from None
