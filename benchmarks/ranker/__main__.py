"""Train the network on all collections, and replace the file that kosgraph ships."""

import numpy as np

from benchmarks.ranker.examples import examples
from benchmarks.ranker.training import Settings, train, training_record, write_network
from benchmarks.ranker.training_data import all_collections
from kosgraph.queries.subjects.network import NETWORK_FILE


def main() -> None:
    settings, parts = Settings(), []
    record = training_record(settings)
    for collection in all_collections():
        print(f"{collection.name}: {len(collection.queries):,} texts", flush=True)
        parts.append(examples(collection))
    features = np.concatenate([part.features for part in parts])
    truth = np.concatenate([part.truth for part in parts])
    write_network(NETWORK_FILE, train(features, truth, settings), parts[0].names, record)


if __name__ == "__main__":
    main()
