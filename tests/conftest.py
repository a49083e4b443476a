import pytest

from fangkuai.cli import main


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail if any test is skipped")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run a command. Returns what it printed, or for a status other than 0, its complaint."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        found = main(line.split())
        out, err = capsys.readouterr()
        assert found == status, err
        return err if status else out

    return run


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    """No test touches the records of whoever runs it, or depends on their language."""
    monkeypatch.setenv("FANGKUAI_HOME", str(tmp_path))
    monkeypatch.setenv("LANGUAGE", "en")
