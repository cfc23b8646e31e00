"""Changing and listing a vocabulary's exclusions."""

from collections.abc import Iterator, Sequence

import numpy as np

from kosgraph.errors import KosgraphError, NotFoundError
from kosgraph.graph.connection import Graph
from kosgraph.indexing.vocabularies import follow_vocabulary
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.vocabulary.exclusions import (
    export_exclusions,
    read_exclusions,
    write_exclusions,
)
from kosgraph.ontology.exclusions import (
    ExclusionRule,
    covered_labels,
    rules_of,
    with_rules,
    without_labels,
)
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.records import Record, Results
from kosgraph.store.thesauri import thesaurus
from kosgraph.text.languages import language_of, primary
from kosgraph.text.spelling import did_you_mean


class Exclusion(Record):
    """An excluded label.

    Attributes:
        concept: The preferred label of the label's concept.
        waiting: The current version has no such label. It is excluded again when it returns.
    """

    text: str
    lang: str
    concept: str
    uri: str
    waiting: bool = False


def list_exclusions(graph: Graph, name: str, output: FilePath | None) -> Results[Exclusion]:
    held = thesaurus(graph, graph.probe(), name)
    if output:
        export_exclusions(held, output)
    labels = held.labels
    owners = ((at, int(labels.concept[at])) for at in np.flatnonzero(held.excluded))
    present = [
        Exclusion(labels.text[at], labels.lang[at], held.label(owner), held.uris[owner])
        for at, owner in owners
    ]
    waiting = [
        Exclusion(rule.text, rule.lang, "", rule.concept, waiting=True)
        for rule in sorted(rules_of(held))
        if not covered_labels(held, [rule])
    ]
    return Results((*present, *waiting))


def change_exclusions(
    graph: Graph,
    name: str,
    labels: Sequence[str],
    lang: str | None,
    concept: str | None,
    file: FilePath | None,
    encoding: str | None,
    undo: bool,
) -> None:
    language = language_of(lang) if lang else ""
    with graph.lock("Vocabulary", name) as catalog:
        held = thesaurus(graph, catalog, name)
        rules, uri = rules_of(held), _uri(held, concept or "")
        named = [ExclusionRule(text.strip(), language, uri) for text in labels]
        for rule in named:
            if not (covered_labels(held, [rule]) or (undo and any(map(rule.includes, rules)))):
                where = f" in {lang}" if lang else ""
                known = [text for _, text, tag, _ in held.labels if language in ("", primary(tag))]
                hint = did_you_mean(rule.text, known)
                raise NotFoundError(f"{concept or name} has no label {rule.text!r}{where}.{hint}")
        # A file's labels need not be in this version: it may have been saved from another.
        named += _in_file(held, file, encoding) if file else ()
        if undo:
            kept = {old for old in rules if not any(rule.includes(old) for rule in named)}
            rules = without_labels(held, kept, covered_labels(held, named))
        else:
            rules = with_rules(rules, named)
        write_exclusions(graph, held, rules)
        follow_vocabulary(graph, name, held)


def _in_file(held: Thesaurus, file: FilePath, encoding: str | None) -> Iterator[ExclusionRule]:
    for line, rule in read_exclusions(file, encoding):
        try:
            yield rule._replace(concept=_uri(held, rule.concept))
        except KosgraphError as error:
            raise type(error)(f"{file}, line {line}: {error}") from None


def _uri(held: Thesaurus, concept: str) -> str:
    """Resolve a concept. A URI is accepted even if this version does not have it."""
    if concept.startswith(("http://", "https://", "urn:")):
        return concept
    return concept and held.uris[held.resolve(concept)]
