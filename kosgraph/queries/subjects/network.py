"""A small network that turns a candidate's signals into the probability that it is a subject."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from kosgraph.arrays import Floats, Mask

WEIGHTS = Path(__file__).with_name("ranker.json")

_BATCH = 512


@dataclass(frozen=True)
class Network:
    """One layer of rectified units over standardised features."""

    mean: Floats
    spread: Floats
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def probabilities(self, features: Floats) -> Floats:
        return self._forward((features - self.mean) / self.spread)[1]

    def trained(self, features: Floats, truth: Mask, steps: int, rate: float) -> "Network":
        """This network after some steps of Adam on the log loss, at a rate that falls to 0."""
        weights = [w.copy() for w in (self.hidden, self.hidden_bias, self.output, self.output_bias)]
        network = Network(self.mean, self.spread, *weights)
        drifts, scales = ([np.zeros_like(w) for w in weights] for _ in range(2))
        random = np.random.default_rng(0)
        for step in range(steps):
            batch = random.integers(len(truth), size=_BATCH)
            gradients = network._gradients(features[batch], truth[batch])
            pace = rate * (1 - step / steps)
            for weight, drift, scale, slope in zip(weights, drifts, scales, gradients, strict=True):
                drift += 0.1 * (slope - drift)
                scale += 0.01 * (slope**2 - scale)
                weight -= pace * drift / (np.sqrt(scale) + 1e-8)
        return network

    def _forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        units = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        odds = (units @ self.output + self.output_bias).clip(-30, 30)
        return units, 1 / (1 + np.exp(-odds))

    def _gradients(self, features: Floats, truth: Mask) -> list[Floats]:
        inputs = (features - self.mean) / self.spread
        units, probabilities = self._forward(inputs)
        error = (probabilities - truth) / len(truth)
        back = np.outer(error, self.output) * (units > 0)
        return [inputs.T @ back, back.sum(0), error @ units, error.sum(keepdims=True)]


@cache
def shipped() -> Network:
    """The ranker that `python -m benchmarks.ranker` trains."""
    weights = json.loads(WEIGHTS.read_text())
    return Network(**{name: np.array(values, np.float32) for name, values in weights.items()})


def untrained(features: Floats, units: int) -> Network:
    """Random weights, and the scales of these examples."""
    random, count = np.random.default_rng(0), features.shape[1]
    parts = (
        features.mean(0, np.float64),
        features.std(0, np.float64) + 1e-3,
        random.normal(0, count**-0.5, (count, units)),
        np.zeros(units),
        random.normal(0, 0.1, units),
        np.array([-3.5]),
    )
    return Network(*(part.astype(np.float32) for part in parts))
