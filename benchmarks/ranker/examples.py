"""Turn a training collection into the features and labels that the network learns from."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from benchmarks.ranker.training_data import Collection, Text
from kosgraph.arrays import sparse
from kosgraph.ontology.thesaurus import PREFERRED, Texts, Thesaurus
from kosgraph.queries.subjects.index import BagsOfWords, build_index
from kosgraph.queries.subjects.ranker import SubjectRanker, label_bags, main_language
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.learning import learn
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.queries.translation.sources import TranslationSources
from kosgraph.text.mentions.passage import Passage


class Examples(NamedTuple):
    names: tuple[str, ...]  # of the features
    features: np.ndarray  # candidates × features
    truth: np.ndarray  # whether each candidate is a subject of its text


def thesaurus_of(labels: dict[str, dict[str, str]]) -> Thesaurus:
    uris = sorted(labels)
    rows = [(at, text, lang) for at, uri in enumerate(uris) for lang, text in labels[uri].items()]
    concepts, texts, languages = map(list, zip(*rows, strict=True))
    named = Texts(np.array(concepts), texts, languages, [PREFERRED] * len(rows))
    no_notes, no_links = Texts(np.empty(0, int), [], [], []), sparse([], [], (len(uris), len(uris)))
    live, usable = np.zeros(len(uris), bool), np.zeros(len(rows), bool)
    links = [no_links] * 3
    return Thesaurus("", "", uris, [None] * len(uris), live, named, usable, no_notes, *links, [])


def examples(collection: Collection) -> Examples:
    """The candidates of all queries, with the features that suggestion computes for them."""
    thesaurus, documents, lang = (
        thesaurus_of(collection.labels),
        collection.documents,
        collection.queries[0].lang,
    )

    def matrix(rows: list[list[int]]):
        owners = np.arange(len(rows)).repeat([len(row) for row in rows])
        return sparse(owners, [at for row in rows for at in row], (len(rows), len(thesaurus)))

    def mentioned(one: Text) -> list[int]:
        return list(thesaurus.matcher(one.lang).count(Passage(one.text, one.lang)))

    subjects = matrix([list(map(thesaurus.index, one.subjects)) for one in documents])
    bags = BagsOfWords.of(
        [one.text for one in documents], [one.lang for one in documents], subjects
    )
    other, native_share = main_language(Counter(one.lang for one in documents), lang)
    labels = label_bags(thesaurus, [lang, other] if other else [lang])
    index = build_index(bags, matrix(list(map(mentioned, documents))), labels, lang)
    translator = other and CorpusTranslator.of(
        learn(TranslationSources([thesaurus]), lang, other), Lexicon.of(bags.words, other)
    )
    ranker = SubjectRanker(thesaurus, lang, index, translator, native_share)
    features, candidates = [], []
    for some in ranker.batches([one.text for one in collection.queries]):
        found = ranker.features(some)[1]
        features.append(found.values.astype(np.float16).reshape(-1, len(found.names)))
        candidates += found.candidates.tolist()
    truth = [
        [thesaurus.uris[concept] in one.subjects for concept in row]
        for one, row in zip(collection.queries, candidates, strict=True)
    ]
    return Examples(found.names, np.concatenate(features), np.ravel(truth))
