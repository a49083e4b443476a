"""The wheel is whole, and installs on the platforms that the game promises."""

import subprocess
import sys
import tomllib
import zipfile

import pytest
from helpers import ROOT
from packaging.requirements import Requirement

PIP = [sys.executable, "-m", "pip", "--quiet"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_of_the_package(wheel):
    source = ROOT / "src"
    files = {
        p.relative_to(source).as_posix()
        for p in source.rglob("*")
        if p.is_file() and "__pycache__" not in p.parts
    }
    assert files - set(zipfile.ZipFile(wheel).namelist()) == set()


@pytest.mark.parametrize(
    "platforms",
    ["manylinux2014_aarch64 manylinux_2_28_aarch64", "macosx_14_0_arm64", "macosx_14_0_x86_64", "win_amd64"],
)
def test_its_dependencies_have_wheels_for(wheel, platforms, tmp_path):
    flags = [f"--platform={platform}" for platform in platforms.split()]
    subprocess.run([*PIP, "download", "--only-binary=:all:", *flags, "--dest", tmp_path, wheel], check=True)
    assert any(platforms.split("_")[0][:3] in path.name for path in tmp_path.glob("pygame_ce-*.whl"))


@pytest.mark.parametrize(("machine", "has_numba"), [("x86_64", False), ("arm64", True)])
def test_a_mac_is_asked_for_numba_only_where_there_is_one(machine, has_numba):
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    [numba] = [each for each in map(Requirement, extras["lab"]) if each.name == "numba"]
    assert numba.marker.evaluate({"sys_platform": "darwin", "platform_machine": machine}) == has_numba
