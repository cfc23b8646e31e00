"""A file that is written over keeps its permissions, and its draft is never more readable."""

import os
import stat
import sys

import pytest

from kosgraph.exports import replacing

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture
def file(tmp_path):
    (file := tmp_path / "out.jsonl").write_text("old")
    former = os.umask(0o022)
    yield file
    os.umask(former)


@pytest.mark.parametrize("kept", [0o600, 0o640, 0o664, 0o400], ids=oct)
def test_the_mode_is_kept(file, kept):
    file.chmod(kept)
    os.utime(file, (0, 0))
    with replacing(file) as draft:
        assert mode(draft) & 0o077 == 0
        draft.write_text("new")
    assert (file.read_text(), mode(file)) == ("new", kept)
    assert file.stat().st_mtime > 0


def test_a_new_file_follows_the_umask_unless_it_is_private(file):
    for private, expected in (False, 0o644), (True, 0o600):
        file.unlink()
        with replacing(file, private=private) as draft:
            draft.write_text("new")
        assert mode(file) == expected


def test_the_owner_and_the_group_are_kept(file):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(file, 1234, 5678)
    with replacing(file) as draft:
        draft.write_text("new")
    assert (file.stat().st_uid, file.stat().st_gid) == (1234, 5678)


def test_another_group_gets_no_access(file, monkeypatch):
    if os.geteuid():
        pytest.skip("only root can give a file away")
    os.chown(file, -1, 5678)
    file.chmod(0o640)

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    with replacing(file) as draft:
        draft.write_text("new")
    assert mode(file) == 0o600


def test_a_failure_leaves_the_file_and_no_draft(file):
    with pytest.raises(KeyboardInterrupt), replacing(file):
        raise KeyboardInterrupt
    assert [(one, one.read_text()) for one in file.parent.iterdir()] == [(file, "old")]
