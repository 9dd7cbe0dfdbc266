import pandas as pd
import pytest

from cgain.data.settings import DataSettings
from cgain.data.sources.table import inspect_file
from cgain.tables.wording import COMMAND


@pytest.fixture(scope="session")
def inspect(tmp_path_factory):
    """Writes columns of made-up patients as a CSV, and reads it as the commands do."""
    path = tmp_path_factory.mktemp("plan") / "in.csv"

    def inspect(cells, **options):
        frame = pd.DataFrame(cells)
        frame.to_csv(path, index=False)
        settings = DataSettings("table", str(path), "y" if "y" in frame else None, **options)
        return inspect_file(settings, COMMAND, needs_outcome=False)

    return inspect
