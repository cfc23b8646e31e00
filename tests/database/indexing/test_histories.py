"""Any history that ends in the same inputs gives the graph and the answers of one fresh load."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import pytest
import rdflib
from hypothesis import HealthCheck, Phase, settings, strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from rdflib import DCTERMS, OWL, RDF, SKOS, Literal, URIRef

import kosgraph
from kosgraph.graph.server import PrivateServer
from kosgraph.loaders.vocabulary import writing

pytestmark = pytest.mark.private

WORDS = ["gold", "silver", "wheat", "rye"]
URIS = [f"urn:c:{letter}" for letter in "abcd"]
VECTORS = [[1, 0.1, 0], [0.8, 0.5, 0], [0, 0.2, 1], [0.1, 0.7, 0.9]]
NUMBERS = itertools.count()


class Concept(NamedTuple):
    label: str
    lang: str = "en"
    deprecated: bool = False
    successor: str | None = None


def version(concepts):
    """A concept is replaced only by another one of this version."""
    return {
        uri: one._replace(deprecated=True)
        if one.successor in concepts and one.successor != uri
        else one._replace(successor=None)
        for uri, one in concepts.items()
    }


words, uris, slots = st.sampled_from(WORDS), st.sampled_from(URIS), st.sampled_from("vw")
concepts = st.builds(Concept, words, st.sampled_from(["en", "en-GB"]), successor=st.none() | uris)
versions = st.dictionaries(uris, concepts, min_size=2).map(version)
ids = st.sampled_from("123")
documents = st.fixed_dictionaries(
    {
        "id": ids,
        "text": st.lists(words, min_size=1, max_size=3).map(" ".join),
        "subjects": st.lists(uris | words, min_size=2, max_size=4, unique=True),
    },
    optional={"year": st.integers(1, 2), "title": words},
)


def triples(concepts):
    graph = rdflib.Graph()
    for uri, one in concepts.items():
        graph.add((URIRef(uri), RDF.type, SKOS.Concept))
        graph.add((URIRef(uri), SKOS.prefLabel, Literal(one.label, one.lang)))
        if one.deprecated:
            graph.add((URIRef(uri), OWL.deprecated, Literal(True)))
        if one.successor:
            graph.add((URIRef(uri), DCTERMS.isReplacedBy, URIRef(one.successor)))
    return graph


class Installation:
    """A corpus, a space and two vocabularies, under names that nothing else uses."""

    def __init__(self, kg):
        self.kg, self.name = kg, f"h{next(NUMBERS)}"
        self.corpus, self.space = kg.corpus(self.name), kg.space(self.name)
        self.vocabularies = {slot: kg.vocabulary(self.name + slot) for slot in "vw"}
        self.space.load_vectors(WORDS, VECTORS, lang="en")

    def edit(self, statement, **values):
        return self.kg.cypher(statement, {"name": self.name, **values}, write=True)

    def draw(self, id_, slot, uri):
        self.edit(
            """MATCH (d:Document {corpus: $name, id: $id})
               MATCH (c:Concept {vocab: $name + $slot, uri: $uri}) CREATE (d)-[:ABOUT]->(c)""",
            id=id_,
            slot=slot,
            uri=uri,
        )

    def annotate(self, id_):
        self.edit(
            "MATCH (d:Document {corpus: $name, id: $id}) SET d.meta_shelf = 1, d.seen = 1", id=id_
        )

    def graph(self):
        rows = self.kg.graph.read(
            """MATCH (d:Document {corpus: $name})
               RETURN d {.id, .title, .text, .meta_year, .meta_shelf, .seen, .unlinked_subjects},
                   [(d)-[e]-(n:Term|Concept) |
                       [type(e), coalesce(n.text, right(n.vocab, 1) + n.uri), e.count, e.degrees]]
               ORDER BY d.id""",
            name=self.name,
        )
        labels = self.kg.graph.read(
            """MATCH (t:Label)-[:NAMES]->(c:Concept) WHERE c.vocab IN [$name + 'v', $name + 'w']
               RETURN right(c.vocab, 1) AS slot, c.uri, c.deprecated, t.text, t.lang, t.excluded,
                   [(c)-[e:EXEMPLAR]->(:Space {name: $name}) | e.key] ORDER BY slot, c.uri""",
            name=self.name,
        )
        return [(node, sorted(edges, key=str)) for node, edges in rows], list(map(list, labels))

    def answers(self):
        details = self.corpus.show()
        hits = [[(hit.id, hit.score) for hit in self.corpus.search(w, lang="en")] for w in WORDS]
        suggesters = [self.kg.suggester(name, self.name) for name in details.vocabularies]
        subjects = [[(s.uri, s.score) for s in one.suggest("gold rye")] for one in suggesters]
        return details.unfinished, details.mentions, details.subjects, hits, subjects

    def drop(self):
        for handle in (self.corpus, self.space, *self.vocabularies.values()):
            if handle.exists():
                handle.drop(confirm=True)


class History(RuleBasedStateMachine):
    def __init__(self, kg, folder):
        super().__init__()
        self.kg, self.folder, self.live = kg, folder, Installation(kg)
        # The inputs. A concept that a version lacks stays in them, as deprecated.
        self.concepts, self.excluded, self.pins = {}, {}, {}
        self.documents, self.indexed = {}, set()
        self.annotated, self.drawn, self.added = set(), set(), set()

    def load(self, slot, concepts):
        self.live.vocabularies[slot].load(triples(concepts), confirm=True)
        former = self.concepts.get(slot, {})
        self.concepts[slot] = {u: c._replace(deprecated=True) for u, c in former.items()} | concepts

    def add(self, document, slots=()):
        self.live.corpus.add([document], lang="en", vocab=[self.live.name + one for one in slots])
        self.documents[document["id"]] = document
        self.indexed.update(slots)

    def loaded(self, data):
        return data.draw(st.sampled_from(sorted(self.concepts)))

    def any_concept(self, data):
        slot = self.loaded(data)
        return slot, data.draw(st.sampled_from(sorted(self.concepts[slot])))

    @initialize(concepts=versions, document=documents)
    def start(self, concepts, document):
        self.load("v", concepts)
        self.add(document | {"id": "0"}, "v")
        self.live.corpus.index(space=self.live.name)

    @rule(slot=slots, concepts=versions)
    def load_a_version(self, slot, concepts):
        self.load(slot, concepts)

    @rule(document=documents)
    def add_a_document(self, document):
        self.add(document)

    @precondition(lambda self: self.concepts)
    @rule(data=st.data(), concepts=versions, document=documents, other=documents)
    def write_concurrently(self, data, concepts, document, other):
        slot = self.loaded(data)
        with ThreadPoolExecutor(3) as pool:
            writes = [
                pool.submit(self.load, slot, concepts),
                pool.submit(self.add, document, slot),
                pool.submit(self.add, other | {"id": "0"}),
            ]
        for write in writes:
            write.result()

    @precondition(lambda self: len(self.documents) > 1)
    @rule(data=st.data())
    def remove_a_document(self, data):
        id_ = data.draw(st.sampled_from(sorted(self.documents)[1:]))
        self.live.corpus.remove(id_)
        del self.documents[id_]
        self.annotated.discard(id_)
        self.drawn = {edge for edge in self.drawn if edge[0] != id_}
        self.added = {subject for subject in self.added if subject[0] != id_}

    @precondition(lambda self: self.concepts.keys() - self.indexed)
    @rule()
    def index_by_every_vocabulary(self):
        self.live.corpus.index(vocab=[self.live.name + slot for slot in self.concepts])
        self.indexed.update(self.concepts)

    @precondition(lambda self: self.concepts)
    @rule(data=st.data())
    def drop_a_vocabulary(self, data):
        self.live.vocabularies[slot := self.loaded(data)].drop(confirm=True)
        for inputs in (self.concepts, self.excluded, self.pins):
            inputs.pop(slot, None)
        self.indexed.discard(slot)
        self.added |= {(id_, uri) for id_, own, uri in self.drawn if own == slot}
        self.drawn = {edge for edge in self.drawn if edge[1] != slot}

    @precondition(lambda self: self.concepts)
    @rule(data=st.data(), for_one_concept=st.booleans())
    def exclude_a_label(self, data, for_one_concept):
        slot, uri = self.any_concept(data)
        label, concept = self.concepts[slot][uri].label, uri if for_one_concept else None
        self.live.vocabularies[slot].exclude(label, concept=concept)
        self.excluded.setdefault(slot, set()).add((label, concept or ""))

    @precondition(lambda self: any(self.excluded.values()))
    @rule(data=st.data())
    def undo_an_exclusion(self, data):
        every = sorted((slot, label) for slot, some in self.excluded.items() for label, _ in some)
        slot, label = data.draw(st.sampled_from(every))
        self.live.vocabularies[slot].exclude(label, undo=True)
        self.excluded[slot] = {one for one in self.excluded[slot] if one[0] != label}

    @precondition(lambda self: self.concepts)
    @rule(data=st.data(), key=words)
    def pin_an_exemplar(self, data, key):
        slot, uri = self.any_concept(data)
        self.live.space.pin(self.live.name + slot, {uri: key})
        self.pins.setdefault(slot, {})[uri] = key

    @precondition(lambda self: self.concepts)
    @rule(data=st.data())
    def add_to_a_document_by_hand(self, data):
        id_ = data.draw(st.sampled_from(sorted(self.documents)))
        edge = id_, *self.any_concept(data)
        self.live.annotate(id_)
        if edge not in self.drawn:
            self.live.draw(*edge)
        self.annotated.add(id_)
        self.drawn.add(edge)
        self.live.corpus.index()

    @precondition(lambda self: self.indexed)
    @rule(data=st.data())
    def replace_a_concept_by_hand(self, data):
        concepts = self.concepts[slot := data.draw(st.sampled_from(sorted(self.indexed)))]
        old, new, *_ = data.draw(st.permutations(sorted(concepts)))
        self.live.edit(
            """MATCH (old:Concept {vocab: $name + $slot, uri: $old})
               MATCH (new:Concept {vocab: $name + $slot, uri: $new})
               OPTIONAL MATCH (old)-[former:REPLACED_BY]->() DELETE former
               CREATE (old)-[:REPLACED_BY]->(new) SET old.deprecated = true""",
            slot=slot,
            old=old,
            new=new,
        )
        concepts[old] = concepts[old]._replace(deprecated=True, successor=new)
        self.live.corpus.index()

    @invariant()
    def equals_a_fresh_load(self):
        fresh = Installation(self.kg)
        try:
            for slot, concepts in self.concepts.items():
                fresh.vocabularies[slot].load(triples(concepts))
                rows = "".join(f"{a},{b}\n" for a, b in self.excluded.get(slot, ()))
                if rows:
                    (self.folder / "excluded.csv").write_text(f"label,concept\n{rows}")
                    fresh.vocabularies[slot].exclude(file=self.folder / "excluded.csv")
                if slot in self.pins:
                    fresh.space.pin(fresh.name + slot, self.pins[slot])
            given = [
                one | {"subjects": one["subjects"] + [uri for at, uri in self.added if at == id_]}
                for id_, one in self.documents.items()
            ]
            vocab = [fresh.name + slot for slot in self.indexed]
            fresh.corpus.add(given, lang="en", vocab=vocab, space=fresh.name)
            for id_ in self.annotated:
                fresh.annotate(id_)
            for edge in self.drawn:
                fresh.draw(*edge)
            if self.drawn:
                fresh.corpus.index()
            assert self.live.graph() == fresh.graph()
            assert self.live.answers() == fresh.answers()
        finally:
            fresh.drop()

    def teardown(self):
        self.live.drop()


@pytest.fixture(scope="module")
def own_connection(tmp_path_factory):
    """Every vocabulary gets exemplars in every space, so other tests' would slow this down."""
    home = tmp_path_factory.mktemp("histories")
    try:
        with kosgraph.connect(home=home) as kg:
            yield kg
    finally:
        PrivateServer(home).stop()


@pytest.mark.parametrize("histories", [4, pytest.param(40, marks=pytest.mark.slow)])
@pytest.mark.timeout(1800)
def test_any_history_ends_like_a_fresh_load(own_connection, tmp_path, monkeypatch, histories):
    monkeypatch.setattr(writing, "_FACTS_A_TRANSACTION", 6)  # most updates take several
    run_state_machine_as_test(
        lambda: History(own_connection, tmp_path),
        settings=settings(
            max_examples=histories,
            stateful_step_count=12,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
