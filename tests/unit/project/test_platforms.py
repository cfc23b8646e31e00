"""What can be checked here about the platforms that the tests do not run on."""

import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "aarch64-apple-darwin",
    "x86_64-pc-windows-msvc",
]


def run(*arguments):
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize(
    "extras", [[], ["--extra=models", "--extra=dask", "--extra=mcp"]], ids=["plain", "extras"]
)
@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
@pytest.mark.parametrize("platform", PLATFORMS)
def test_an_install_needs_no_compiler(platform, python, extras):
    target = f"--python-platform={platform}", f"--python-version={python}"
    done = run("uv", "pip", "compile", "pyproject.toml", "--only-binary=:all:", *target, *extras)
    assert done.returncode == 0, done.stderr
    assert "\nneo4j==" in done.stdout


@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_no_call_is_missing_from_the_platform_s_standard_library(platform, tmp_path):
    done = run("mypy", f"--platform={platform}", f"--cache-dir={tmp_path}")
    assert done.returncode == 0, done.stdout
