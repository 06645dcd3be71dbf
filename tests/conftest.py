import gc
import os
import subprocess
from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

# Tests run side by side, so each keeps to one core.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session")
def shared_data():
    """Copies of public data and published results, which are not ours to ship."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the reference data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def mirror(shared_data, tmp_path_factory):
    """A folder with the publishers' files by name; IMBBENCH_TEST_MIRROR saves unpacking it."""
    if "IMBBENCH_TEST_MIRROR" in os.environ:
        return Path(os.environ["IMBBENCH_TEST_MIRROR"])
    folder = tmp_path_factory.mktemp("mirror")
    subprocess.run(["bash", shared_data / "unpack", folder], check=True)
    return folder


@pytest.fixture(scope="session", autouse=True)
def no_real_downloads(tmp_path_factory):
    """A private cache and an empty mirror: no test may reach a publisher."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IMBBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("IMBBENCH_MIRROR", str(tmp_path_factory.mktemp("empty-mirror")))
        yield


def pytest_collection_finish():
    # What is imported by now lives for good, and need not be walked by each collection.
    gc.freeze()
