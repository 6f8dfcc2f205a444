import math
import os
import signal

import pytest
from hypothesis import HealthCheck, settings

from gamefuzz.build.cache import BuildCache
from gamefuzz.build.host import HostToolchain
from gamefuzz.execution import watchdog
from support.generated import Workbench

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # A background job starts with SIGINT ignored, which the commands under test would inherit.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    # Tests never reach the user's container engine, and share a build cache of their own.
    os.environ["GAMEFUZZ_BUILDER"] = "host"
    os.environ["GAMEFUZZ_CACHE"] = str(config.rootpath / ".pytest_cache" / "gamefuzz")


@pytest.fixture(scope="session", autouse=True)
def a_stall_is_no_suspension():
    """A busy machine can stall for a test's whole cap. The rule is tested in a subprocess."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(watchdog, "_PAUSE_RANGE_SECONDS", (math.inf, math.inf))
        yield


@pytest.fixture(scope="session")
def builds():
    return BuildCache(HostToolchain())


@pytest.fixture
def bench(builds, tmp_path):
    return Workbench(builds, tmp_path)
