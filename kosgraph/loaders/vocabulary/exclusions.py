"""Store a vocabulary's exclusions, and write them as a table.

The rules are what counts. `excluded` on a label repeats them for people who use Cypher, and
`by_rule` beside it shows whether someone has set or removed that flag since.
"""

from kosgraph.exports import write_csv
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.loaders.formats.exclusions import COLUMNS
from kosgraph.loaders.formats.files import FilePath
from kosgraph.ontology.exclusions import ExclusionRule, covered_labels, rules_of
from kosgraph.ontology.facts import Facts
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.store.patterns import CONCEPTS, VOCABULARY
from kosgraph.store.vocabularies import StoredVocabulary

_DELETE_RULES = f"{VOCABULARY}<-[:KEPT_BY]-(x:KosgraphExclusion) DETACH DELETE x"
_CREATE_RULES = f"""
{VOCABULARY} UNWIND $rules AS rule
CREATE (:KosgraphExclusion {{text: rule[0], lang: rule[1], concept: rule[2], form: rule[3]}})
    -[:KEPT_BY]->(v)
"""
_CLEAR_FLAGS = f"""
{CONCEPTS} MATCH (t:Label)-[:NAMES]->(n) WHERE t.excluded IS NOT NULL OR t.by_rule IS NOT NULL
REMOVE t.excluded, t.by_rule
"""
_FLAG = """
UNWIND $labels AS label MATCH (n:Concept {vocab: $vocab, uri: label[0]})
MATCH (t:Label)-[:NAMES]->(n) WHERE t.text = label[2] AND coalesce(t.lang, '') = label[3]
SET t.excluded = true, t.by_rule = true
"""


def exclusions_are_written(stored: StoredVocabulary, thesaurus: Thesaurus) -> bool:
    """False after a flag was edited in Cypher, or a load was cut off before it set the flags."""
    rules = rules_of(thesaurus)
    flags = _flags(thesaurus, rules)
    return rules == stored.rules and flags == stored.flagged == stored.flagged_by_us


def write_exclusions(graph: Graph, thesaurus: Thesaurus, rules: set[ExclusionRule]) -> None:
    """Store these rules and flag their labels. The caller holds the vocabulary's lock."""
    name, labels = thesaurus.name, list(_flags(thesaurus, rules))

    def write(tx: Transaction) -> None:
        tx.run(_DELETE_RULES, vocab=name)
        tx.run(_CREATE_RULES, vocab=name, rules=sorted(map(list, rules)))
        tx.run(_CLEAR_FLAGS, vocab=name)
        tx.run(_FLAG, vocab=name, labels=labels)
        tx.touch("Vocabulary", name)

    graph.write(write)


def export_exclusions(thesaurus: Thesaurus, path: FilePath) -> None:
    write_csv(path, COLUMNS, thesaurus.exclusion_rules)


def _flags(thesaurus: Thesaurus, rules: set[ExclusionRule]) -> Facts:
    return {thesaurus.label_fact(at) for at in covered_labels(thesaurus, rules)}
