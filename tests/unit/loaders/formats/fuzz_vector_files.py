"""Any bytes give sound vectors or a one-line InputError. Takes libFuzzer's arguments."""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris
import numpy as np

with atheris.instrument_imports(include=["kosgraph"]):
    from kosgraph.errors import InputError
    from kosgraph.loaders.formats.vectors import Skipped, read_vectors


def check(content):
    path.write_bytes(content)
    try:
        blocks = list(read_vectors(path, Skipped()))
    except InputError as error:
        assert "\n" not in str(error)
        return
    keys = [key for block in blocks for key in block.keys]
    vectors = np.concatenate([block.vectors for block in blocks])
    assert len(set(keys)) == len(keys) == len(vectors) > 0
    assert all(keys)
    assert np.isfinite(np.linalg.norm(vectors, axis=1)).all()


with TemporaryDirectory(dir=".") as folder:
    path = Path(folder) / "vectors"
    warnings.simplefilter("error", RuntimeWarning)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
