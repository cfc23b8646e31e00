"""Clauses that many Cypher statements share.

Neo4j uses an index only if the query constrains all of its keys, which is why `>= ''` appears.
"""

CORPUS = "MATCH (c:KosgraphEntry {kind: 'Corpus', name: $corpus})"
VOCABULARY = "MATCH (v:KosgraphEntry {kind: 'Vocabulary', name: $vocab})"
DICTIONARY = "MATCH (d:KosgraphEntry {kind: 'Dictionary', name: $dictionary})"
SPACE = "MATCH (s:KosgraphEntry {kind: 'Space', name: $space})"

DOCUMENTS = "MATCH (d:Document {corpus: $corpus}) WHERE d.id >= ''"
DOCUMENTS_BY_ID = "UNWIND $ids AS id MATCH (d:Document {corpus: $corpus, id: id})"
DOCUMENTS_BY_NODE = "UNWIND $nodes AS node MATCH (d) WHERE id(d) = node"

# The subjects that people stated for a document `d`: in its properties, or also by drawing an edge.
LISTED_SUBJECTS = """
toStringList([] + coalesce(d.source_subjects, []) + coalesce(d.added_subjects, []))
"""
STATED_SUBJECTS = f"""
({LISTED_SUBJECTS} + [(d)-[e:ABOUT]->(c:Concept) WHERE e.derived IS NULL AND c.uri >= '' | c.uri])
"""

CONCEPTS = "MATCH (n:Concept {vocab: $vocab}) WHERE n.uri >= ''"
CONCEPTS_BY_URI = "UNWIND $uris AS uri MATCH (n:Concept {vocab: $vocab, uri: uri})"
