"""Keep labels from matching text, or let them again. The caller holds the vocabulary's lock."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kosgraph.errors import NotFoundError
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.records import Record
from kosgraph.text.languages import primary
from kosgraph.text.spelling import did_you_mean

_MARK = """
UNWIND $rows AS row MATCH (n:Concept {vocab: $vocab, uri: row[0]}) MATCH (t:Label)-[:NAMES]->(n)
WHERE t.text = row[1] AND coalesce(t.lang, '') = row[2] SET t.excluded = $excluded
"""


@dataclass(frozen=True)
class Exclusion(Record):
    text: str
    lang: str
    concept: str
    uri: str


def exclusions(thesaurus: Thesaurus) -> tuple[Exclusion, ...]:
    labels = thesaurus.labels
    found = ((at, int(labels.concept[at])) for at in np.flatnonzero(thesaurus.excluded))
    return tuple(
        Exclusion(labels.text[at], labels.lang[at], thesaurus.label(owner), thesaurus.uris[owner])
        for at, owner in found
    )


def mark_labels(
    graph: Graph,
    thesaurus: Thesaurus,
    texts: Iterable[str],
    *,
    lang: str | None,
    concept: str | None,
    excluded: bool,
) -> None:
    """Case is ignored. `lang` and `concept` narrow the choice; untagged labels fit any language."""
    only = None if concept is None else thesaurus.resolve(concept)
    candidates = [
        (thesaurus.uris[owner], text, tag)
        for owner, text, tag, _ in thesaurus.labels
        if only in (None, owner) and (not lang or primary(tag) in ("", primary(lang)))
    ]
    wanted = {text.strip().casefold(): text for text in texts}
    rows = [row for row in candidates if row[1].strip().casefold() in wanted]
    for missing in sorted(wanted.keys() - {row[1].strip().casefold() for row in rows}):
        hint = did_you_mean(missing, [row[1] for row in candidates])
        where = f" in {lang}" if lang else ""
        raise NotFoundError(
            f"{concept or thesaurus.name} has no label {wanted[missing]!r}{where}.{hint}"
        )

    def mark(tx: Transaction) -> None:
        tx.run(_MARK, vocab=thesaurus.name, rows=rows, excluded=excluded or None)
        tx.touch("Vocabulary", thesaurus.name)

    graph.write(mark)
