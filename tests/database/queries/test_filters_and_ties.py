"""Filters apply before ranking, and ties break the same way for every k."""

import pytest
import rdflib

from kosgraph import Document


@pytest.fixture
def corpus(kg, name):
    return kg.corpus(name)


def ids(hits):
    return [hit.id for hit in hits]


def test_three_german_documents_are_found_behind_five_english_ones(corpus):
    english = [Document("gold gold", f"en{n}", lang="en") for n in range(5)]
    german = [Document("Gold" + " und Zinn" * (n + 3), f"de{n}", lang="de") for n in range(4)]
    corpus.add(english + german)
    assert ids(corpus.search("gold", lang="en", k=5)) == ids(english)
    assert ids(corpus.search("gold", lang="en", k=3, doc_lang="de")) == ids(german[:3])


def test_a_search_by_angles_filters_first_and_breaks_ties_alike_for_every_k(kg, name, corpus):
    words = ["gold", "tin", "rye"]
    kg.vocabulary(name).load(concepts(words))
    kg.space(name).load_vectors(words, [[1, 0, 0], [0, 1, 0], [0, 0, 1]], lang="en")
    near = [{"id": id_, "text": "gold", "shelf": "near"} for id_ in "ecabd"]
    far = [{"id": id_, "text": "gold gold tin", "shelf": "far"} for id_ in "zxwy"]
    corpus.add(
        near + far + [{"id": str(n), "text": "rye"} for n in range(9)], lang="en", vocab=name
    )
    corpus.index(space=name)
    five, three = (ids(corpus.search("gold", by="angles", lang="en", k=k)) for k in (5, 3))
    assert (five, three) == (list("abcde"), list("abc"))
    filtered = corpus.search("gold", by="angles", lang="en", k=3, where={"shelf": "far"})
    assert ids(filtered) == list("wxy")


def test_the_nearest_three_terms_begin_the_nearest_five_when_all_tie(corpus):
    corpus.add(["gold zinc tin lead iron copper nickel", "rye"], lang="en")
    three, five = (corpus.nearest("gold", k=k).results for k in (3, 5))
    assert (len(five), three) == (5, five[:3])


def concepts(labels):
    skos = rdflib.SKOS
    return rdflib.Graph().parse(
        data="".join(
            f'<urn:odd:{label}> a <{skos.Concept}>; <{skos.prefLabel}> "{label}"@en .'
            for label in labels
        )
    )
