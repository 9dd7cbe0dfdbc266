"""From `data=` settings to a cohort. A file's reader is imported only when it is asked for."""

from pathlib import Path

from cgain.data.cohort import Cohort
from cgain.data.settings import DataSettings
from cgain.data.sources.simulated import simulate_cohort
from cgain.errors import InputError, no_such

SOURCES = ("simulated", "sepsis", "ucsf", "table")


def load_cohort(settings: DataSettings) -> Cohort:
    """The cohort that the settings name. Raises InputError for any that its source would ignore."""
    if settings.name == "simulated":
        _refuse_unused(settings, used=())
        return simulate_cohort()
    if settings.name == "sepsis":
        from cgain.data.sources.sepsis import load_sepsis

        _refuse_unused(settings, used=("path", "site"))
        if not settings.path:
            raise InputError(
                "data=sepsis needs the PhysioNet 2019 files. Fetch them with "
                "`cgain download sepsis DIR`, then add data.path=DIR. An archive of the .psv "
                "files, or Kaggle's Dataset.csv, also serves as data.path."
            )
        return load_sepsis(Path(settings.path).expanduser(), settings.site)
    if settings.name == "ucsf":
        from cgain.data.sources.ucsf import read_ucsf

        return read_ucsf(settings)
    if settings.name == "table":
        from cgain.data.sources.table import read_table_cohort

        return read_table_cohort(settings)
    raise no_such("data source", settings.name, SOURCES)


def _refuse_unused(settings: DataSettings, used: tuple[str, ...]) -> None:
    """Someone who gives data.path but forgets data=table must not get simulated results."""
    for key, value in vars(settings).items():
        if value and key not in ("name", *used):
            raise InputError(
                f"data.{key} has no effect on data={settings.name}. Leave it out, or say what "
                "the file is with data=table, data=ucsf or data=sepsis."
            )
