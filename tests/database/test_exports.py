import os
import stat
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "out.jsonl").write_text("old")
    former = os.umask(0o022)
    yield file
    os.umask(former)


def test_exports_keep_the_mode(demo, file):
    for export, name in (
        (demo.corpus("demo").export, "c.jsonl.gz"),
        (
            demo.vocabulary("demo").export,
            "v.ttl",
        ),
    ):
        (path := file.with_name(name)).touch(0o600)
        export(path)
        assert (path.stat().st_size > 0, mode(path)) == (True, 0o600)
