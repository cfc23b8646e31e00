"""The graph's constraints and format version. docs/cypher.md describes the model."""

from neo4j import Session
from neo4j.exceptions import ClientError, Neo4jError

from kosgraph.errors import DatabaseError

FORMAT = 2

# Neo4j registers each new name in a separate transaction, which the probe would count as an
# outside write. So every name is declared before it is used.
LABELS = """
    Kosgraph KosgraphEntry KosgraphChange KosgraphLock KosgraphExclusion KosgraphUndo KosgraphSpare
    Corpus Document Term
    Vocabulary Concept Label Note
    Dictionary DictionaryBlock
    Space Axis Encoding VectorBlock Statements Scheme Collection
""".split()  # noqa: SIM905
RELATIONSHIPS = """
    IN_CORPUS OCCURS_IN MENTIONED_IN ABOUT INDEXED_BY
    IN_VOCABULARY NAMES DESCRIBES BROADER RELATED MATCHES
    IN_SCHEME MEMBER_OF REPLACED_BY KEPT_BY IN_DICTIONARY
    EXEMPLAR NEAR IN_SPACE ENCODES NEAREST
""".split()  # noqa: SIM905
PROPERTIES = """
    format token commits continued nodes relationships edits upgrading
    kind name revision stamp ready previous ids demo
    corpus id lang title text stem spelling count digest unlinked_subjects unfinished fingerprint
    source_fields source_subjects added_subjects adopted derived by_rule concept form added removed
    vocab uri notation deprecated retired excluded triples reading prefixes
    exactMatch closeMatch broadMatch narrowMatch relatedMatch
    space dimensions key degrees positive negative score rank
    supplied field version model size number keys vectors spans found exemplars scored
    vector vector_of copied
    json_fields languages sizes texts column
""".split()  # noqa: SIM905

_UNIQUE = {
    "kosgraph": ("Kosgraph", "n.name"),
    "kosgraph_entry": ("KosgraphEntry", "(n.kind, n.name)"),
    "kosgraph_lock": ("KosgraphLock", "(n.kind, n.name)"),
    "kosgraph_change": ("KosgraphChange", "(n.corpus, n.revision)"),
    "kosgraph_document": ("Document", "(n.corpus, n.id)"),
    "kosgraph_term": ("Term", "(n.corpus, n.text, n.lang)"),
    "kosgraph_concept": ("Concept", "(n.vocab, n.uri)"),
}
_REPEATED = """
MATCH (n:{label}) WITH [{keys}] AS key, count(*) AS nodes
WHERE nodes > 1 AND none(part IN key WHERE part IS NULL) RETURN key LIMIT 1
"""
_ENCODING_INDEX = "CREATE INDEX kosgraph_encoding IF NOT EXISTS FOR (n:Encoding) ON (n.digest)"
_FORMAT = "MATCH (k:Kosgraph) RETURN k.format, k.upgrading"
_DECLARE = """
CALL () { UNWIND $labels AS name CALL db.createLabel(name) }
CALL () { UNWIND $relationships AS name CALL db.createRelationshipType(name) }
CALL () { UNWIND $properties AS name CALL db.createProperty(name) }
"""
_CREATE = """
MERGE (k:Kosgraph {name: 'kosgraph'})
ON CREATE SET k.format = $format, k.token = randomUUID(), k.commits = 0
"""


def prepare(session: Session) -> bool:
    """Set up an empty database, or reject a newer format. Returns whether an upgrade is needed."""
    found = session.run(_FORMAT).single()
    if found is None:
        declare(session)
        return False
    refuse_later_format(found[0])
    return found[0] < FORMAT or bool(found[1])


def refuse_later_format(found: int) -> None:
    if found > FORMAT:
        raise DatabaseError(
            f"This graph has format {found}, but this version of kosgraph reads up to {FORMAT}. "
            "Upgrade kosgraph. The graph was not changed."
        )


def declare(session: Session) -> None:
    """Create the names, constraints and root node that the database lacks."""

    # Two processes may do this at once. The second one retries, or finds the work done.
    def run(statement: str, **values: object) -> None:
        try:
            session.execute_write(lambda tx: tx.run(statement, values).consume())
        except ClientError as error:
            if "AlreadyExists" not in str(error.code):
                raise

    run(_DECLARE, labels=LABELS, relationships=RELATIONSHIPS, properties=PROPERTIES)
    for name, (label, keys) in _UNIQUE.items():
        try:
            run(f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE {keys} IS UNIQUE")
        except Neo4jError:
            if twice := session.run(_REPEATED.format(label=label, keys=keys.strip("()"))).single():
                raise DatabaseError(
                    f"Several {label} nodes have {keys.replace('n.', '')} = {twice[0]}, which "
                    "kosgraph needs to be unique. Change or delete all but one of them."
                ) from None
            raise
    run(_ENCODING_INDEX)
    run(_CREATE, format=FORMAT)
