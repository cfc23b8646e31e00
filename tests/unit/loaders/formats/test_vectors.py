"""Vector files as their many writers really save them. No database is needed."""

import gzip
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, strategies as st

from kosgraph import InputError
from kosgraph.loaders.formats.vectors import Skipped, given_vectors, read_vectors

KEYS = ["gold", "ENTITY/Soviet Union", "nan", "null", '"', "#", "ENTITY/Apollo 11", "ذهب", "a\xa0b"]
VECTORS = (np.arange(len(KEYS) * 3, dtype=np.float32).reshape(-1, 3) - 7) / 4


def read(path, keys=None):
    skipped = Skipped()
    blocks = list(read_vectors(path, skipped, keys))
    names = [key for block in blocks for key in block.keys]
    return names, np.concatenate([block.vectors for block in blocks]), skipped


def as_text(header=True, after_key=" ", between=" ", end="\n"):
    rows = [k + after_key + between.join(map(str, v)) for k, v in zip(KEYS, VECTORS, strict=True)]
    return "".join(line + end for line in [f"{len(KEYS)} 3"] * header + rows)


def as_binary(keys, vectors, end=b""):
    rows = (k + b" " + v.astype("<f4").tobytes() + end for k, v in zip(keys, vectors, strict=True))
    return f"{len(keys)} {vectors.shape[1]}\n".encode() + b"".join(rows)


@pytest.fixture
def save(tmp_path):
    def save(content, name="vectors"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        as_text(),
        as_text(header=False),
        as_text(end=" \n"),
        as_text(header=False, after_key="\t"),
        as_text(after_key="\t", between="\t"),
        as_text(between="  "),
        as_text(end="\r\n\r\n"),
        as_text(end="\r"),
        as_text().rstrip(),
        "\n" + as_text(),
        as_text().encode("utf-8-sig"),
        as_text(header=False).encode("utf-16"),
        gzip.compress(as_text().encode()),
    ],
    ids=range(13),
)
def test_every_layout_of_text_keeps_every_key(save, content):
    keys, vectors, skipped = read(save(content))
    assert (keys, skipped) == (KEYS, Skipped())
    np.testing.assert_array_equal(vectors, VECTORS)


def test_a_first_key_that_ends_in_a_number_does_not_set_the_length(save):
    keys, vectors, _ = read(save("Apollo 11 1.0 2.0\ngold 3.0 4.0\ntin 5.0 6.0\n"))
    assert (keys, vectors.shape) == (["Apollo 11", "gold", "tin"], (3, 2))


@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_across_many_blocks(save, end):
    vectors = np.random.default_rng(0).normal(size=(4000, 300)).astype(np.float32)
    keys = [f"wört{n}" for n in range(len(vectors))]
    found, read_back, _ = read(save(as_binary([k.encode() for k in keys], vectors, end)))
    assert found == keys
    np.testing.assert_array_equal(read_back, vectors)


@given(
    st.lists(
        st.text(st.characters(categories=["L", "N", "P"]), min_size=1), min_size=1, unique=True
    ),
    st.integers(2, 40),
)
def test_what_was_written_is_read(tmp_path_factory, keys, dimensions):
    vectors = np.random.default_rng(len(keys)).normal(size=(len(keys), dimensions)).astype("f4")
    text = "".join(f"{k} {' '.join(map(str, v))}\n" for k, v in zip(keys, vectors, strict=True))
    path = tmp_path_factory.getbasetemp() / "generated.vec"
    for content in (text.encode(), as_binary([key.encode() for key in keys], vectors)):
        path.write_bytes(content)
        found, read_back, _ = read(path)
        assert found == keys
        np.testing.assert_array_equal(read_back, vectors)


def test_unreadable_and_repeated_keys_are_skipped_and_counted(save):
    keys = [b"gold", b"caf\xe9", b"gold", b"tin", b"\xff"]
    text = b"5 3\n" + b"".join(b"%s %d.5 1.5 2.5\n" % (key, n) for n, key in enumerate(keys))
    for content in (text, as_binary(keys, np.arange(15).reshape(3, 5).T + 0.5)):
        found, vectors, skipped = read(save(content))
        assert (found, vectors[:, 0].tolist()) == (["gold", "tin"], [0.5, 3.5])
        assert skipped == Skipped(unreadable=[3, 6], repeated=[4])


def test_numpy_files(tmp_path, save):
    np.savez_compressed(tmp_path / "both.npz", words=np.array(KEYS), matrix=VECTORS.astype("f8"))
    np.save(tmp_path / "bare.npy", VECTORS)
    listing = save("\r\n".join(KEYS), "keys.txt")
    for keys, vectors, _ in (read(tmp_path / "both.npz"), read(tmp_path / "bare.npy", listing)):
        assert keys == KEYS
        np.testing.assert_array_equal(vectors, VECTORS)
    with pytest.raises(InputError, match="--keys FILE"):
        read(tmp_path / "bare.npy")
    with pytest.raises(InputError, match=r"2 keys and numbers in the shape \(9, 3\)"):
        read(tmp_path / "bare.npy", save("a\nb\n", "few.txt"))
    np.savez(tmp_path / "objects.npz", words=np.array(KEYS, object), matrix=VECTORS)
    with pytest.raises(InputError, match="Python objects"):
        read(tmp_path / "objects.npz")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "native fastText model"),
        (pickle.dumps({"gold": [1.0]}), "pickle"),
        ("", "no vectors"),
        ("<html><body>Not found</body></html>", "not a file of vectors"),
        ("gold 0,5 0,25\n", "not a file of vectors"),
        ("3 2\ngold 1 2\ntin 3 4\n", "2 vectors, but its first line declares 3"),
        ("gold 1.0 2.0\nzinc 1.0 2.0\ntin 3.0\n", "line 3: expected a key and 2 numbers"),
        ("2 2\ngold 1.0 2.0\ntin 3.0 4.0 5.0\n", "line 3: expected a key and 2 numbers"),
        ("2 2\ngold 1.0 2.0\ntin 3.0 x\n", "line 3: expected"),
        ("gold 1.0 2.0\ntin nan 4.0\n", "line 2: a value is NaN"),
        ("gold 1.0 2.0\ntin 1e99 4.0\n", "line 2: a value is NaN, infinite"),
        (as_binary([b"gold", b"tin"], VECTORS[:2])[:-2], "cut off at vector 2"),
        (gzip.compress(as_text().encode())[:-20], "damaged or cut off"),
        (b"\x93NUMPY\x01", "damaged"),
    ],
    ids=range(14),
)
def test_a_bad_file_is_named_with_the_reason(save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content))


def test_rows_of_different_lengths_from_python():
    with pytest.raises(InputError, match="all of one length"):
        given_vectors(["a", "b"], [[1, 2], [3]], Skipped())


@pytest.mark.parametrize(
    ("file", "shape", "key"),
    [
        ("fasttext-crime-and-punishment.vec", (291, 5), "и"),
        ("fasttext-pang-lee.vec.gz", (1694, 100), "the"),
        ("glove-50d-76words.txt", (76, 50), "ö"),
        ("wikipedia2vec-default.txt.gz", (9322, 25), "ENTITY/Soviet Union"),
        ("wikipedia2vec-word2vec.txt.gz", (9322, 25), "ENTITY/Soviet_Union"),
        ("word2vec-binary.bin", (2747, 10), "the"),
        ("word2vec-text-en.txt", (20, 300), "one"),
    ],
)
def test_public_files(data, file, shape, key):
    keys, vectors, skipped = read(data / "vectors" / file)
    assert (len(keys) + len(skipped.unreadable), vectors.shape[1]) == shape
    assert key in keys


@pytest.mark.slow
def test_fuzzing_finds_nothing_but_clear_errors(tmp_path):
    pytest.importorskip("atheris")
    seeds = tmp_path / "seeds"
    seeds.mkdir()
    (seeds / "text").write_text(as_text())
    (seeds / "tabs").write_text(as_text(header=False, after_key="\t"))
    (seeds / "binary").write_bytes(as_binary([b"gold", b"tin"], VECTORS[:2]))
    np.savez(seeds / "arrays.npz", keys=np.array(KEYS), vectors=VECTORS)
    fuzzer = Path(__file__).with_name("fuzz_vector_files.py")
    command = [sys.executable, fuzzer, seeds, "-seed=1", "-runs=10000", "-max_len=2000"]
    command += ["-rss_limit_mb=0", "-malloc_limit_mb=500"]  # a child inherits our peak memory
    environment = os.environ | {"PYTHONPATH": str(fuzzer.parents[1])}
    done = subprocess.run(command, capture_output=True, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stderr.decode(errors="replace")[-3000:]
    assert b"Done 10000 runs" in done.stderr
