import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from carole import cli
from carole.support import clock
from carole.support.jit import switch
from tests.support import work_clock
from tests.support.twins import Comparison

settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("full", settings.get_profile("quick"), max_examples=100)
settings.register_profile("thorough", settings.get_profile("quick"), max_examples=3000)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def clocks_count_work():
    """Replace real time everywhere, also in the fixtures that several tests share."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        work_clock.install(monkeypatch)
        yield


@pytest.fixture(scope="session", autouse=True)
def kernels_are_compiled():
    """Tests run machine code. The processes that they start begin in Python, as a user's do."""
    switch.trial = switch.Trial(seconds=0)


def pytest_addoption(parser):
    parser.addoption("--twins", action="store_true", help="Run kernels both ways, and compare.")


@pytest.fixture(autouse=True)
def twins(request, monkeypatch):
    if request.config.getoption("--twins", default=False):
        monkeypatch.setattr(switch, "trial", Comparison(looks=100, skips_threads=True))


@pytest.fixture(autouse=True)
def work_time(monkeypatch):
    """This test's source of time. It starts at zero, so the order of the tests changes nothing."""
    source = work_clock.WorkTime()
    monkeypatch.setattr(clock, "source", source)
    return source


@pytest.fixture
def child_folder(tmp_path_factory):
    """Where a process that the test starts leaves `PID.busy` once it has worked for a second."""
    return tmp_path_factory.mktemp("child")


@pytest.fixture
def child_environment(child_folder):
    """For a process that the test starts, so that its clocks count work too."""
    return work_clock.child_environment(child_folder)


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def run(capsys):
    """Run a command in this process."""

    def run(*arguments):
        status = cli.run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        lines = [line for line in err.splitlines(keepends=True) if "Compiling" not in line]
        return Run(status, out, "".join(lines))

    return run


@pytest.fixture
def write(tmp_path):
    """Write a file, and return its path."""

    def write(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
