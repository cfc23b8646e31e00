"""The clauses with which statements begin.

An index serves a search only if every one of its keys is constrained, hence the `>= ''`.
"""

CORPUS = "MATCH (c:KosgraphEntry {kind: 'Corpus', name: $corpus})"
VOCABULARY = "MATCH (v:KosgraphEntry {kind: 'Vocabulary', name: $vocab})"
SPACE = "MATCH (s:KosgraphEntry {kind: 'Space', name: $space})"

DOCUMENTS = "MATCH (d:Document {corpus: $corpus}) WHERE d.id >= ''"
DOCUMENTS_BY_ID = "UNWIND $ids AS id MATCH (d:Document {corpus: $corpus, id: id})"
DOCUMENTS_BY_NODE = "UNWIND $nodes AS node MATCH (d) WHERE id(d) = node"

CONCEPTS = "MATCH (n:Concept {vocab: $vocab}) WHERE n.uri >= ''"
CONCEPTS_BY_URI = "UNWIND $uris AS uri MATCH (n:Concept {vocab: $vocab, uri: uri})"
