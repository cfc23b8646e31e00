"""The ranker's file names its features and its training data, and loading checks both."""

import json

import numpy as np
import pytest

from benchmarks.ranker.examples import examples
from benchmarks.ranker.training import Settings, train, training_record, write_network
from benchmarks.ranker.training_data import Collection, Text
from kosgraph.errors import KosgraphError
from kosgraph.queries.subjects.network import NETWORK_FILE, load_network

SHIPPED = json.loads(NETWORK_FILE.read_bytes())
NAMES = tuple(SHIPPED["features"])
TRAINING = SHIPPED["training"]


@pytest.fixture(scope="module")
def computed():
    texts = [
        Text("Bullion and gold coins", "en", frozenset({"gold"})),
        Text("Wheat flour for the bakery", "en", frozenset({"wheat", "bread"})),
        Text("A loaf of bread", "en", frozenset({"bread"})),
    ]
    labels = {name: {"en": name} for name in ("bread", "gold", "wheat")}
    return examples(Collection("small", labels, texts, texts))


def test_the_shipped_weights_name_every_computed_feature(computed):
    assert computed.names == NAMES
    assert len(set(NAMES)) == computed.features.shape[1] == 70


def test_each_name_belongs_to_its_column(computed):
    column = dict(zip(computed.names, computed.features.T, strict=True))
    # The label of each subject occurs in its text, except "bread" in the second text.
    assert computed.truth.sum() == 4
    assert column["mention_in_opening"][computed.truth].sum() == 3
    assert not column["relative_mention_count"][~computed.truth].any()
    assert column["corpus_size"] == pytest.approx(np.log1p(3), abs=0.01)
    assert set(column["native_share"]) == {1}


def test_reordered_features_are_matched_by_name(computed):
    expected = load_network(NAMES).probabilities(computed.features)
    order = np.random.default_rng(0).permutation(len(NAMES))
    shuffled, values = tuple(NAMES[at] for at in order), computed.features[:, order]
    assert load_network(shuffled).probabilities(values) == pytest.approx(expected, abs=1e-5)
    assert load_network(NAMES).probabilities(values) != pytest.approx(expected, abs=1e-2)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        (("renamed", *NAMES[1:]), "has no weights for the features renamed"),
        ((*NAMES, "added"), "has no weights for the features added"),
        ((*NAMES, "proposal"), "has no weights for the features proposal"),
        (NAMES[:-1], "needs features that are not computed: native_share"),
    ],
)
def test_other_features_are_refused(features, message):
    with pytest.raises(KosgraphError, match=f"{message}.*python -m benchmarks.ranker"):
        load_network(features)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"features": None}, "has no weights for the features proposal"),
        ({"training": None}, "does not record its training data"),
        ({"training": TRAINING | {"data": {}}}, "does not record its training data"),
        ({"training": TRAINING | {"data": {"titles.tsv": ""}}}, "training data with checksums"),
        ({"training": {"data": TRAINING["data"]}}, "does not record its training settings"),
        ({"weights": SHIPPED["weights"] | {"mean": [0]}}, "70 features, but has weights for 1"),
    ],
)
def test_an_incomplete_file_is_refused(tmp_path, change, message):
    file = tmp_path / "ranker.json"
    file.write_text(json.dumps({key: part for key, part in (SHIPPED | change).items() if part}))
    with pytest.raises(KosgraphError, match=message):
        load_network(NAMES, file)


def test_the_trainer_writes_a_network_that_loads_and_has_learned(tmp_path):
    features = np.random.default_rng(0).normal(size=(2000, 3)).astype(np.float32)
    truth, names, file = features[:, 0] * features[:, 1] > 0, ("a", "b", "c"), tmp_path / "n.json"
    network = train(features, truth, Settings(hidden_units=8, steps=600, learning_rate=0.03))
    write_network(file, network, names, TRAINING)
    assert json.loads(file.read_bytes())["training"] == TRAINING
    assert np.mean((load_network(names, file).probabilities(features) > 0.5) == truth) > 0.9


@pytest.mark.usefixtures("data")
def test_the_recorded_training_is_the_trainers_current_data_and_settings():
    assert training_record(Settings()) == TRAINING
