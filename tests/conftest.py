import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests already fill every core
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGAIN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session", autouse=True)
def fits_stay_in_this_process():
    """It has torch loaded already. The second process has tests of its own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cgain.experiment.second_process.cpu_count", lambda: 1)
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public clinical data."""
    if "CGAIN_DATA" not in os.environ:
        pytest.skip("CGAIN_DATA is not set")
    return Path(os.environ["CGAIN_DATA"])
