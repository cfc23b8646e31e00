"""A small network that turns a candidate's features into the probability that it is a subject.

Its file contains the `weights`, the names of the `features` that they belong to, and a record of
the `training`: a SHA-256 checksum of each data file, and the trainer's settings.
"""

import json
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import KosgraphError, listed

NETWORK_FILE = Path(__file__).with_name("ranker.json")


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectified linear units over standardised features."""

    mean: Floats
    spread: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, features: Floats) -> Floats:
        return self.forward((features - self.mean) / self.spread)[1]

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The hidden units' activations and the probabilities, for standardised inputs."""
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        odds = (units @ self.output + self.output_bias).clip(-30, 30)
        return units, 1 / (1 + np.exp(-odds))


@cache
def load_network(features: tuple[str, ...], file: Path = NETWORK_FILE) -> Network:
    """Load a network whose inputs are these features, in this order.

    Raises:
        KosgraphError: If the file has weights for other features, or no record of its training.
    """
    stored = json.loads(file.read_bytes())
    names, training = stored.get("features", []), stored.get("training", {})
    if missing := Counter(features) - Counter(names):
        raise _unusable(file, f"has no weights for the features {listed([*missing])}")
    if unknown := Counter(names) - Counter(features):
        raise _unusable(file, f"needs features that are not computed: {listed([*unknown])}")
    checksums = training.get("data", {}).values()
    if not (checksums and all(re.fullmatch("[0-9a-f]{64}", str(one)) for one in checksums)):
        raise _unusable(file, "does not record its training data with checksums")
    if not training.get("settings"):
        raise _unusable(file, "does not record its training settings")
    weights = {name: np.array(values, np.float32) for name, values in stored["weights"].items()}
    for name in "mean", "spread", "hidden":
        if (count := len(weights[name])) != len(names):
            raise _unusable(file, f"names {len(names)} features, but has weights for {count}")
        weights[name] = weights[name][[names.index(feature) for feature in features]]
    return Network(**weights)


def _unusable(file: Path, reason: str) -> KosgraphError:
    remedy = "Reinstall kosgraph, or retrain the ranker with `python -m benchmarks.ranker`."
    return KosgraphError(f"The subject ranker in {file} {reason}. {remedy}")
