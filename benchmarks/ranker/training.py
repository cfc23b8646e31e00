"""Train the network, and write it with its feature names and a record of the training."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from benchmarks.ranker import training_data
from kosgraph.arrays import Floats, Mask
from kosgraph.queries.subjects.network import Network


@dataclass(frozen=True)
class Settings:
    hidden_units: int = 64
    steps: int = 60_000
    batch_size: int = 512
    learning_rate: float = 0.006  # at the start; it falls linearly to 0
    scaling_stride: int = 37  # every n-th example is used to standardise the features
    seed: int = 0


def train(features: Floats, truth: Mask, settings: Settings) -> Network:
    """Minimise the log loss with Adam."""
    network = _initial(features[:: settings.scaling_stride].astype(np.float32), settings)
    weights = network.hidden, network.hidden_bias, network.output, network.output_bias
    means, variances = ([np.zeros_like(weight) for weight in weights] for _ in range(2))
    random = np.random.default_rng(settings.seed)
    for step in range(settings.steps):
        batch = random.integers(len(truth), size=settings.batch_size)
        gradients = _gradients(network, features[batch], truth[batch])
        rate = settings.learning_rate * (1 - step / settings.steps)
        for weight, mean, variance, slope in zip(weights, means, variances, gradients, strict=True):
            mean += 0.1 * (slope - mean)
            variance += 0.01 * (slope**2 - variance)
            weight -= rate * mean / (np.sqrt(variance) + 1e-8)
    return network


def training_record(settings: Settings) -> dict[str, dict]:
    """Identifies a training run: the data files with their checksums, and the settings."""
    sampling = {
        "sampling_seed": training_data.SEED,
        "titles_kept_for_testing": training_data.TITLES_KEPT_FOR_TESTING,
    }
    return {"data": training_data.checksums(), "settings": asdict(settings) | sampling}


def write_network(file: Path, network: Network, features: Sequence[str], record: dict) -> None:
    """Write the file that `load_network` reads. Each array of weights takes one line."""
    weights = ",\n".join(
        f'    "{name}": {json.dumps(values.astype(float).round(4).tolist())}'
        for name, values in vars(network).items()
    )
    header = json.dumps({"training": record, "features": features}, indent=2).removesuffix("\n}")
    file.write_text(f'{header},\n  "weights": {{\n{weights}\n  }}\n}}\n')


def _initial(features: Floats, settings: Settings) -> Network:
    """Random weights, with the mean and the standard deviation of these examples."""
    random = np.random.default_rng(settings.seed)
    count, units = features.shape[1], settings.hidden_units
    parts = (
        features.mean(0, np.float64),
        features.std(0, np.float64) + 1e-3,
        random.normal(0, count**-0.5, (count, units)),
        np.zeros(units),
        random.normal(0, 0.1, units),
        np.array([-3.5]),
    )
    return Network(*(part.astype(np.float32) for part in parts))


def _gradients(network: Network, features: Floats, truth: Mask) -> list[Floats]:
    inputs = (features - network.mean) / network.spread
    units, probabilities = network.forward(inputs)
    error = (probabilities - truth) / len(truth)
    back = np.outer(error, network.output) * (units > 0)
    return [inputs.T @ back, back.sum(0), error @ units, error.sum(keepdims=True)]
