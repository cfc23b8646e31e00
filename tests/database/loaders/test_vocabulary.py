"""Loading, updating, browsing, exporting and dropping vocabularies in the graph."""

import itertools
import json

import pytest
import rdflib
from rdflib.compare import isomorphic

import kosgraph
from kosgraph import ConfirmationError, InputError, NotFoundError
from kosgraph.graph.connection import Graph
from kosgraph.loaders.vocabulary import removal, writing
from kosgraph.store.vocabularies import stored_facts, stored_vocabulary

X = "http://example.org/"
COMMON = """
:scheme a skos:ConceptScheme ; dct:title "Things"@en ; skos:hasTopConcept :animal, :money .
:pets a skos:Collection ; skos:prefLabel "Pets"@en ; skos:member :cat .
:animal a skos:Concept ; skos:prefLabel "animals"@en, "Tiere"@de ; skos:narrower :mammal .
:mammal a skos:Concept ; skos:prefLabel "mammals"@en, "Säugetiere"@de .
:money a skos:Concept ; skos:prefLabel "money"@en-GB, "geld"@nl-BE, "经济"@zh ;
    skos:notation "007" .
:gold a skos:Concept ; skos:prefLabel "gold"@en, "or"@fr ; skos:broader :money ;
    skosxl:altLabel [ a skosxl:Label ; skosxl:literalForm "bullion"@en ] ;
    :weight "079"^^xsd:int, 1.50, "79"^^xsd:string ;
    :found "1848-01-24"^^xsd:date ; :sources ("a" "a" "b") ;
    skos:definition "A \\"soft\\" metal.\\r\\nYellow."@en .
"""
FIRST = f"""{COMMON}
:cat a skos:Concept ; skos:prefLabel "cats"@en ; skos:broader :mammal ; skos:related :dog .
:dog a skos:Concept ; skos:prefLabel "dogs"@en ; skos:broader :mammal .
:hound a skos:Concept ; skos:prefLabel "hounds"@en ; skos:broader :dog .
:dodo a skos:Concept ; skos:prefLabel "dodos"@en ; skos:broader :animal .
"""
SECOND = f"""{COMMON}
:cat a skos:Concept ; skos:prefLabel "felines"@en ; skos:altLabel "cats"@en ; skos:broader :mammal .
:dog a skos:Concept ; skos:prefLabel "dogs"@en ; skos:broader :animal .
:hound owl:deprecated true ; dct:isReplacedBy :cur .
:cur owl:deprecated true ; dct:isReplacedBy :dog .
:whale a skos:Concept ; skos:prefLabel "whales"@en ; skos:broader :mammal .
"""
DOCUMENTS = [
    {"id": "1", "text": "Hounds chase cats.", "subjects": [X + "hound"]},
    {"id": "2", "text": "Dodos never met whales.", "subjects": [X + "dodo"]},
]


@pytest.fixture
def things(kg, name, file):
    vocabulary = kg.vocabulary(name)
    vocabulary.load(file(FIRST))
    return vocabulary


@pytest.fixture
def corpus(kg, things):
    corpus = kg.corpus(things.name)
    corpus.add(DOCUMENTS, lang="en", vocab=things.name)
    return corpus


@pytest.fixture
def edit(kg, name):
    def edit(concept, statement):
        start = "MATCH (c:Concept {vocab: $v, uri: $uri}) "
        kg.cypher(start + statement, {"v": name, "uri": X + concept, "x": X}, write=True)

    return edit


def edges(kg, name, kind):
    statement = f"MATCH (d:Document {{corpus: $n}})-[:{kind}]-(c:Concept) RETURN d.id, c.uri"
    return sorted((id_, uri.removeprefix(X)) for id_, uri in kg.graph.read(statement, n=name))


def names(concepts):
    return [concept.label for concept in concepts]


def parsed(path):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rdflib, "NORMALIZE_LITERALS", False)
        return rdflib.Graph().parse(path)


def test_the_graph_is_as_documented(kg, cli, name, file):
    loaded = cli.json("vocab", "load", name, file(FIRST))
    assert [loaded[key] for key in ("concepts", "added", "changed", "retired")] == [8, 8, 0, 0]
    assert loaded["languages"] == ["de", "en", "en-GB", "fr", "nl-BE", "zh"]
    [row] = kg.graph.read(
        """MATCH (:Vocabulary {name: $v})<-[:IN_VOCABULARY]-(c:Concept {vocab: $v, name: 'gold'})
        MATCH (c)-[:BROADER]->(p)-[:IN_SCHEME]->(s:Scheme), (n:Note)-[:DESCRIBES]->(c)
        MATCH (l:Label {lang: 'fr'})-[:NAMES]->(c)
        RETURN c.deprecated, p.notation, s.name, n.kind, l.text, l.kind""",
        v=name,
    )
    assert tuple(row) == (False, "007", "Things", "definition", "or", "pref")
    assert name in cli("vocab", "list")


def test_the_same_triples_again_write_nothing(kg, things, file):
    before = kg.graph.probe().get("Vocabulary", things.name).stamp
    assert str(things.load(file(FIRST))).startswith("No changes.")
    assert things.load(parsed(file(FIRST))).unchanged
    assert kg.graph.probe().get("Vocabulary", things.name).stamp == before


def test_a_bad_file_and_a_dry_run_change_nothing(kg, cli, things, file):
    before = stored_facts(kg.graph, things.name)
    assert "line" in cli.error("vocab", "load", things.name, file(SECOND + "oops"))
    would = things.load(file(SECOND), dry_run=True)
    assert (would.added, would.changed, would.retired) == (1, 2, 2)
    assert stored_facts(kg.graph, things.name) == before
    fresh = kg.vocabulary(things.name + "-new")
    assert fresh.load(file(FIRST), dry_run=True).added == 8
    assert not fresh.exists()


def test_an_update_keeps_subjects_follows_replacements_and_renews_mentions(
    kg, things, corpus, file
):
    change = things.load(file(SECOND))
    assert (change.concepts, change.subjects_moved) == (7, 1)
    assert edges(kg, corpus.name, "ABOUT") == [("1", "dog"), ("2", "dodo")]
    assert edges(kg, corpus.name, "MENTIONED_IN") == [("1", "cat"), ("2", "whale")]
    assert things.show("dodos").retired
    assert "dodos" not in names(things.find("dodos"))
    assert names(things.find("dodos", k=1, deprecated=True)) == ["dodos"]
    assert things.load(file(SECOND)).unchanged
    assert isomorphic(things.to_rdflib(), parsed(file(SECOND)))
    things.load(file(FIRST))
    assert not things.show("dodos").deprecated
    assert not things.diff(file(FIRST)).changes


def test_a_dropped_concept_may_be_named_only_by_its_successor(kg, things, corpus, file):
    things.load(file(FIRST.replace(":dodo a", ":bird dct:replaces :dodo ; a")))
    assert ("2", "bird") in edges(kg, corpus.name, "ABOUT")


def test_a_concept_can_become_a_collection_and_back(things, file):
    swapped = FIRST.replace(":pets a skos:Collection", ":pets a skos:Concept")
    swapped = swapped.replace(":dodo a skos:Concept", ":dodo a skos:Collection")
    for version in (swapped, FIRST):
        things.load(file(version))
        assert things.load(file(version)).unchanged
        assert isomorphic(things.to_rdflib(), parsed(file(version)))


def test_retiring_most_concepts_asks_first(cli, things, file):
    other = file(':x a skos:Concept ; skos:prefLabel "x"@en .')
    assert "retires 8 of the 8 concepts. Add --yes" in cli.error(
        "vocab", "load", things.name, other
    )
    assert things.summary().concepts == 8
    assert cli.json("vocab", "load", things.name, other, "--yes")["retired"] == 8


def test_overwriting_edits_asks_first_unless_the_file_has_them(things, file, edit, tmp_path):
    edit("cat", "CREATE (:Label {text: 'moggy', lang: 'en'})-[:NAMES]->(c)")
    edit("dodo", "MATCH (c)-[e:BROADER]->() DELETE e")
    with pytest.raises(ConfirmationError, match=r'added alt label "moggy"@en.*deleted BROADER'):
        things.load(file(FIRST))
    things.export(tmp_path / "edited.ttl")
    assert len(things.load(file(FIRST), confirm=True).overwritten) == 2
    assert names(things.show("dodos").parents) == ["animals"]
    edit("cat", "CREATE (:Label {text: 'moggy', lang: 'en'})-[:NAMES]->(c)")
    assert things.load(tmp_path / "edited.ttl").overwritten == ()


def test_an_excluded_label_stays_excluded(kg, cli, things, corpus, file):
    assert cli.json("vocab", "exclude", things.name, "CATS")["results"][0]["uri"] == X + "cat"
    assert ("1", "cat") not in edges(kg, corpus.name, "MENTIONED_IN")
    things.load(file(SECOND))
    assert [one.text for one in things.exclude()] == ["cats"]
    assert len(things.exclude("cats", undo=True)) == 0
    assert ("1", "cat") in edges(kg, corpus.name, "MENTIONED_IN")
    with pytest.raises(NotFoundError, match="no label 'or' in de"):
        things.exclude("or", lang="de")


def test_mappings_become_edges_whichever_is_loaded_first(kg, name, file):
    one, other = kg.vocabulary(name), kg.vocabulary(name + "-other")
    mapped = f":{name} a skos:Concept ; skos:closeMatch :{name}-other ."
    statement = "MATCH (:Concept {vocab: $v})-[m:MATCHES]->(c) RETURN m.kind, c.vocab"
    one.load(file(mapped))
    other.load(file(f":{name}-other a skos:Concept ."))
    assert list(map(tuple, kg.graph.read(statement, v=name))) == [("closeMatch", other.name)]
    assert one.load(file(mapped)).unchanged
    one.load(file(f":{name} a skos:Concept ."))
    assert kg.graph.read(statement, v=name) == []


def test_diff_tells_each_kind_and_counts_documents(cli, things, corpus, file):
    diff = cli.json("vocab", "diff", things.name, file(SECOND))
    kinds = ("added", "removed", "deprecated", "relabelled", "moved")
    assert [diff[kind] for kind in kinds] == [
        [X + n] for n in ("whale", "dodo", "hound", "cat", "dog")
    ]
    by_kind = {one["change"]: one for one in diff["changes"]}
    assert by_kind["moved"]["detail"] == "mammals → animals"
    assert (by_kind["removed"]["documents"], by_kind["moved"]["documents"]) == (1, 0)
    assert cli.json("vocab", "diff", file(FIRST), file(SECOND))["added"] == diff["added"]
    assert "does not exist" in cli.error("vocab", "diff", "missing.ttl", things.name)


@pytest.mark.parametrize("ending", ["ttl", "rdf", "nt", "jsonld"])
def test_an_export_loses_nothing(things, file, tmp_path, ending):
    things.export(path := tmp_path / f"out.{ending}")
    assert things.load(path).unchanged
    assert '"079"' in path.read_text(encoding="utf-8").replace(">079<", '"079"')
    assert isomorphic(parsed(path), parsed(file(FIRST)))


def test_an_export_as_csv_reloads(kg, things, edit, tmp_path):
    edit("cat", "CREATE (:Label {text: '=1+1', lang: 'en', kind: 'alt'})-[:NAMES]->(c)")
    things.export(path := tmp_path / "out.csv")
    assert "'=1+1" in path.read_text(encoding="utf-8-sig")
    diff = things.diff(path)
    assert diff.added == diff.removed == diff.relabelled == diff.moved == ()


def test_what_cannot_be_written_leaves_no_file(things, edit, tmp_path):
    with pytest.raises(InputError, match=r"unknown file ending\. Use \.ttl"):
        things.export(tmp_path / "out.docx")
    edit("cat", "CREATE (:Note {text: 'bell \\u0007', kind: 'note'})-[:DESCRIBES]->(c)")
    with pytest.raises(InputError, match="Export it as Turtle"):
        things.export(tmp_path / "out.rdf")
    assert not list(tmp_path.glob("*out*"))


def test_edits_in_cypher_are_exported_and_checked(things, file, edit):
    edit("gold", "MATCH (l:Label {text: 'bullion'})-[:NAMES]->(c) SET l.text = 'ingots'")
    edit("hound", "DETACH DELETE c")
    edit("dodo", "SET c.deprecated = true")
    edit("cat", "CREATE (:Concept {vocab: $v, uri: $x + 'lion'})-[:BROADER]->(c)")
    edit("dog", "CREATE (:Label {text: 'curs', lang: 'en', kind: 'pref'})-[:NAMES]->(c)")
    expected = "\n".join(line for line in FIRST.splitlines() if ":hound" not in line)
    expected = expected.replace(
        'skosxl:altLabel [ a skosxl:Label ; skosxl:literalForm "bullion"@en ]',
        'skos:altLabel "ingots"@en',
    )
    expected += """ :dodo owl:deprecated true . :dog skos:prefLabel "curs"@en .
        :lion a skos:Concept ; skos:broader :cat . :cat skos:narrower :lion ."""
    assert isomorphic(things.to_rdflib(), parsed(file(expected)))
    assert [one.concepts for one in things.check().findings if one.check == "ipl"] == [(X + "dog",)]


def test_show(cli, things):
    cat = things.show("cats", lang="de")
    assert (cat.label, cat.lang, cat.collections) == ("cats", "en", ("Pets",))
    assert [names(path) for path in cat.paths] == [["Tiere", "Säugetiere", "cats"]]
    assert names(cat.related) == ["dogs"]
    assert names(things.show(X + "mammal").children) == ["cats", "dogs"]
    shown = [things.show("007", lang=lang).lang for lang in ("nl", "nl-be", "en", "fi")]
    assert shown == ["nl-BE", "nl-BE", "en-GB", "en-GB"]
    assert "animals › mammals › cats" in cli("vocab", "show", things.name, "cats")
    assert "Did you mean 'cats'" in cli.error("vocab", "show", things.name, "catz")


def test_find(cli, things):
    queries = {
        "Säugetiere": True,
        "saugetiere": False,
        "mamm": False,
        "mamals": False,
        "sauhet": False,
    }
    for found, exact in zip(things.find_all(queries), queries.values(), strict=True):
        assert (found[0].uri, found[0].exact) == (X + "mammal", exact)
    assert {found[0].uri for found in things.find_all(["经", "007", X + "money"])} == {X + "money"}
    assert things.find("bullion")[0].matched == "bullion"
    assert things.find("do", k=1).results == things.find("do").results[:1]
    assert len(things.find("")) == len(things.find("zzzzzz")) == 0
    assert cli.json("vocab", "find", things.name, "tiere")["results"][0]["label"] == "animals"


def test_tree_and_similarity(cli, things):
    branches = [(one.label, one.depth, one.children) for one in things.tree()]
    assert branches == [
        ("animals", 1, 2),
        ("dodos", 2, 0),
        ("mammals", 2, 2),
        ("money", 1, 1),
        ("gold", 2, 0),
    ]
    assert cli("vocab", "tree", things.name, "mammals", "--depth", 1) == "cats\ndogs (+1)\n"
    close = cli.json("vocab", "similarity", things.name, "cats", "hounds")
    assert (close["wu_palmer"], close["path"]) == (4 / 7, 1 / 4)
    assert things.similarity("cats", "cats").wu_palmer == 1
    assert things.similarity("cats", "gold").ancestor is None


def test_every_walk_ends(kg, name, file):
    chain = "".join(f":c{n + 1} skos:broader :c{n} ." for n in range(1500))
    diamonds = "".join(f":{a}{n + 1} skos:broader :d{n}, :e{n} ." for n in range(60) for a in "de")
    cycle = (
        ":x skos:broader :y . :y skos:broader :z . :z skos:broader :x . :under skos:broader :y ."
    )
    vocabulary = kg.vocabulary(name)
    vocabulary.load(file(chain + diamonds + cycle))
    assert len(vocabulary.show(X + "c1500").paths[0]) == 1501
    assert len(vocabulary.show(X + "d60").paths) == 20
    assert len({one.uri for one in vocabulary.tree(depth=2000)}) == vocabulary.summary().concepts
    assert vocabulary.similarity(X + "under", X + "x").distance == 2
    assert [len(one.concepts) for one in vocabulary.check().findings if one.check == "chr"] == [3]
    assert json.dumps(vocabulary.show(X + "under").to_json())


def test_a_drop_asks_and_takes_only_its_own(kg, cli, things, corpus, file, monkeypatch):
    monkeypatch.setattr(removal, "_EDGES_A_TRANSACTION", 3)
    kg.cypher(f"CREATE (:Concept {{uri: '{X}cat', theirs: true}})", write=True)
    assert "8 concepts, and their mentions" in cli.error("vocab", "drop", things.name)
    cli("vocab", "drop", things.name, "--yes")
    assert not things.exists()
    assert kg.graph.read("MATCH (n {vocab: $v}) RETURN n", v=things.name) == []
    theirs = kg.cypher("MATCH (c:Concept {theirs: true}) DELETE c RETURN 1 AS n", write=True)
    assert len(theirs.rows) == 1
    things.load(file(FIRST))
    corpus.index(vocab=things.name)
    assert edges(kg, corpus.name, "ABOUT") == [("1", "hound"), ("2", "dodo")]


def cut_off(monkeypatch, operation):
    """Fail an operation at its first write, then at its second and so on, until it is done."""
    write = Graph.write
    for allowed in itertools.count():
        writes = itertools.count()

        def failing(graph, work, writes=writes, allowed=allowed):
            def then_fail(tx):
                work(tx)
                raise KeyboardInterrupt

            return write(graph, then_fail if next(writes) == allowed else work)

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Graph, "write", failing)
                operation()
            return
        except KeyboardInterrupt:
            yield


def test_an_update_in_several_transactions_is_never_seen_half(kg, things, file, monkeypatch):
    def seen():
        with kosgraph.connect(home=kg.graph.home / f"no-cache-{next(readers)}", **address) as other:
            held = other.vocabulary(things.name)
            return held.tree(depth=9), held.show("cats"), sorted(held.to_rdflib().predicates())

    readers, address = itertools.count(), vars(kg.graph.address)
    regrouped = SECOND.replace(":pets a skos:Collection", ":pets a skos:Concept")
    monkeypatch.setattr(writing, "_FACTS_A_TRANSACTION", 3)
    before, states, facts_before = seen(), [], stored_facts(kg.graph, things.name)
    for _ in cut_off(monkeypatch, lambda: things.load(file(regrouped))):
        states.append(seen())
        if stored_vocabulary(kg.graph, things.name).unfinished and states.count(before) == 5:
            assert things.load(file(FIRST)).unchanged  # which takes back what was written
            assert stored_vocabulary(kg.graph, things.name).written == facts_before
    assert states.count(before) > 5
    after = seen()
    for state in states:
        assert state == (after if state[0] == after[0] else before)
    assert not things.diff(file(regrouped)).changes


def test_work_that_is_cut_off_shows_nothing_half_and_converges(kg, name, file, monkeypatch):
    monkeypatch.setattr(writing, "_FACTS_A_TRANSACTION", 12)
    vocabulary, count = (
        kg.vocabulary(name),
        "MATCH (n:Label|Note|Statements|KosgraphUndo|KosgraphSpare) RETURN count(n)",
    )
    others = kg.graph.read(count)[0][0]
    for _ in cut_off(monkeypatch, lambda: vocabulary.load(file(FIRST))):
        assert not vocabulary.exists() or not vocabulary.diff(file(FIRST)).changes
    kg.corpus(name).add(DOCUMENTS, lang="en", vocab=name)
    for _ in cut_off(monkeypatch, lambda: vocabulary.load(file(SECOND))):
        assert not all(vocabulary.diff(file(version)).changes for version in (FIRST, SECOND))
    assert edges(kg, name, "ABOUT") == [("1", "dog"), ("2", "dodo")]
    assert edges(kg, name, "MENTIONED_IN") == [("1", "cat"), ("2", "whale")]
    for _ in cut_off(monkeypatch, lambda: vocabulary.drop(confirm=True)):
        assert not vocabulary.exists() or not vocabulary.diff(file(SECOND)).changes
    assert kg.graph.read(count)[0][0] == others
