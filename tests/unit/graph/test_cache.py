"""The cache keeps to its budgets, forgets what was dropped, and serves only its own code."""

import os
import pickle
import shutil
import subprocess
import sys
import threading
import time
import weakref
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pytest

import kosgraph
from kosgraph import deadline
from kosgraph.errors import CancelledError, InputError
from kosgraph.graph.cache import Cache, Key, Memo
from kosgraph.graph.catalog import Catalog

MB = 2**20


@dataclass(frozen=True)
class Block:
    __module__ = "kosgraph.example"  # only kosgraph's own classes are measured in depth

    content: np.ndarray
    parts: Memo = field(default_factory=Memo, init=False)

    @cached_property
    def copy(self):
        return self.content.copy()


class Caller:
    """Uses a cache as the API does: each call begins with a probe."""

    def __init__(self, folder, token="database"):
        self.cache, self.builds, self.alive = Cache(folder), Counter(), {}
        self.catalog = Catalog(token, "epoch", {("Corpus", "news"): None})

    def probe(self):
        self.cache.observe(self.catalog)

    def build(self, what, megabytes=1):
        self.builds[what] += 1
        block = Block(np.zeros(megabytes * MB, np.uint8))
        self.alive[what] = weakref.ref(block)
        return block

    def block(self, what, megabytes=1):
        key = Key("Corpus", "news", what)
        return self.cache.get(key, "1", Block, lambda: self.build(what, megabytes))

    def call(self, *whats, megabytes=1):
        self.probe()
        return [self.block(what, megabytes) for what in whats]

    def in_memory(self):
        self.probe()
        return {what for what, block in self.alive.items() if block() is not None}


@pytest.fixture
def caller(tmp_path, monkeypatch):
    monkeypatch.setenv("KOSGRAPH_CACHE_MEMORY_MB", "5.5")
    monkeypatch.setenv("KOSGRAPH_CACHE_DISK_MB", "7.5")
    return Caller(tmp_path)


def files(folder):
    return {path for path in folder.rglob("*") if path.is_file()}


def test_the_least_recently_used_go_from_memory_and_disk(caller, tmp_path):
    for number in range(20):
        caller.call("often", f"once {number}")
    assert caller.in_memory() == {"often", "once 16", "once 17", "once 18", "once 19"}
    assert caller.builds["often"] == 1
    assert len(files(tmp_path)) == 7
    caller.call("once 14", "once 2")
    assert (caller.builds["once 14"], caller.builds["once 2"]) == (1, 2)


def test_values_that_all_stay_in_use_do_not_outgrow_the_budget(caller):
    for count in range(1, 12):
        for number in range(count):
            caller.call(str(number))
        assert len(caller.in_memory()) <= 5


def test_a_question_that_needs_more_than_the_budgets_builds_once(caller, tmp_path):
    caller.call("small")
    for _ in range(5):
        caller.call("a", "b", megabytes=9)
        caller.call()
        caller.call("c", megabytes=9)
        assert caller.in_memory() >= {"a", "b", "c"}
    assert caller.builds == {"small": 1, "a": 1, "b": 1, "c": 1}
    later = Caller(tmp_path)
    later.call("a", "b", "c")
    assert not later.builds
    for number in range(4):
        caller.call(str(number))
    assert caller.in_memory().isdisjoint("abc")


def test_what_a_value_gains_later_is_counted(caller):
    (block,) = caller.call("grows")
    caller.probe()
    assert caller.cache.memory_size == pytest.approx(MB, rel=0.05)
    assert caller.call("grows", "other")[0].copy is not block.content
    caller.probe()
    assert caller.cache.memory_size == pytest.approx(3 * MB, rel=0.05)


def test_the_parts_of_a_value_are_evicted_one_by_one(caller):
    for number in range(20):
        (whole,) = caller.call("whole")
        whole.parts.get(number, lambda number=number: caller.build(number))
    assert caller.in_memory() == {"whole", 16, 17, 18, 19}
    assert not pickle.loads(pickle.dumps(whole.parts)).slots


def test_a_holder_keeps_a_value_in_use_and_is_evicted_with_it(caller):
    def holder():
        return caller.cache.memo(Key("Corpus", "news", "holder"), "1", lambda: [caller.block("a")])

    for number in range(10):
        caller.call(f"first {number}")
        holder()
    assert "a" in caller.in_memory()
    assert caller.cache.memory_size == pytest.approx(5 * MB, rel=0.05)
    for number in range(10):
        caller.call(f"second {number}")
    assert "a" not in caller.in_memory()


def test_a_patched_value_is_saved_once_its_changes_add_up(tmp_path):
    key, started_from = Key("Corpus", "news", "patched"), []

    def renew(cache, version):
        def update(earlier):
            started_from.append(earlier and int(earlier.content[0]))
            return Block(np.array([version])), earlier and 200

        return cache.renew(key, str(version), Block, update)

    cache = Cache(tmp_path)
    for version in (1, 2, 3, 4, 5, 5):
        assert renew(cache, version).content[0] == version
    renew(Cache(tmp_path), 4)
    renew(Cache(tmp_path), 6)
    assert started_from == [None, 1, 2, 3, 4, 4]


def test_only_abandoned_files_are_swept(caller, tmp_path):
    caller.call("ours")
    (ours,) = files(tmp_path)
    Caller(tmp_path, "in use").call("theirs")
    kept = files(tmp_path)
    Caller(tmp_path, "deleted long ago").call("theirs")
    (orphan,) = files(tmp_path) - kept
    abandoned, being_written = ours.with_name("tmp1"), ours.with_name("tmp2")
    abandoned.touch()
    being_written.touch()
    for path, days in ((abandoned, 1), (orphan, 40), (ours, 40)):
        os.utime(path, (time.time() - days * 86400,) * 2)
    Caller(tmp_path).probe()
    assert files(tmp_path) == kept | {being_written}


def test_a_drop_in_one_database_leaves_the_same_name_in_another(caller, tmp_path):
    Caller(tmp_path, "another").call("a")
    theirs = files(tmp_path)
    caller.call("a")
    caller.catalog = Catalog("database", "epoch", {})
    assert not caller.in_memory()
    assert files(tmp_path) == theirs


@pytest.fixture
def blocked_build(caller):
    """A build of `slow` that another thread has begun and does not finish."""
    begun, finish = threading.Event(), threading.Event()

    def build():
        begun.set()
        finish.wait()

    key = Key("Corpus", "news", "slow")
    with ThreadPoolExecutor(1) as pool:
        pool.submit(caller.cache.memo, key, "1", build)
        begun.wait()
        yield key
        finish.set()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform does not fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_does_not_wait_for_the_parents_build(caller, blocked_build):
    if (child := os.fork()) == 0:
        try:
            caller.cache.after_fork()
            with deadline.applied(deadline.Deadline(20)):
                os._exit(caller.cache.memo(blocked_build, "1", lambda: 7))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7


def test_a_cancelled_request_stops_waiting_but_finishes_a_shared_build(caller, blocked_build):
    def build():
        deadline.check()
        return caller.build("shared")

    request, key = deadline.Deadline(), Key("Corpus", "news", "shared")
    request.cancel()
    with deadline.applied(request):
        with pytest.raises(CancelledError):
            caller.cache.memo(blocked_build, "1", build)
        with pytest.raises(CancelledError):
            caller.cache.get(key, "1", Block, build, interruptible=True)
        caller.cache.get(key, "1", Block, build)
    assert caller.builds == {"shared": 1}


@pytest.mark.parametrize("value", ["0", "-1", "2 GB", "nan"])
def test_a_budget_must_be_a_positive_number(tmp_path, monkeypatch, value):
    monkeypatch.setenv("KOSGRAPH_CACHE_DISK_MB", value)
    with pytest.raises(InputError, match="KOSGRAPH_CACHE_DISK_MB"):
        Cache(tmp_path)


def test_the_fingerprint_follows_data_files_sources_and_libraries(tmp_path):
    package = shutil.copytree(Path(kosgraph.__file__).parent, tmp_path / "kosgraph")
    code = "from kosgraph.graph.cache.fingerprint import *; print(code_fingerprint())"

    def fingerprint():
        variables = os.environ | {"PYTHONPATH": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=variables)

    found = [fingerprint()]
    (package / "arrays.py").touch()
    assert fingerprint() == found[0]
    for file in ("text/stop_words.txt", "arrays.py"):
        (package / file).write_bytes((package / file).read_bytes() + b"\n")
        found.append(fingerprint())
    (tmp_path / "pystemmer-99.0.dist-info").mkdir()
    assert len({*found, fingerprint()}) == 4
