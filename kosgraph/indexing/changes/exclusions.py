"""Changing and listing a vocabulary's exclusions."""

from collections.abc import Iterator, Sequence
from itertools import product, repeat

import numpy as np

from kosgraph.errors import InputError, KosgraphError, NotFoundError
from kosgraph.graph.connection import Graph
from kosgraph.indexing.vocabularies import follow_vocabulary
from kosgraph.loaders.formats.exclusions import read_exclusions
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.vocabulary.exclusions import (
    export_exclusions,
    write_exclusions,
)
from kosgraph.ontology.exclusions import (
    ExclusionRule,
    labels_of,
    rules_of,
    waiting_rules,
    with_rules,
    without_rules,
)
from kosgraph.ontology.thesaurus import Thesaurus
from kosgraph.records import Record, Results
from kosgraph.store.thesauri import thesaurus
from kosgraph.text.labels import spellings_of, units_in
from kosgraph.text.languages import language_of, primary
from kosgraph.text.mentions.inflection import is_form_of
from kosgraph.text.spelling import did_you_mean


class Exclusion(Record):
    """An excluded label, or an excluded form of one.

    Attributes:
        concept: The preferred label of the label's concept.
        waiting: The current version has no such label. It is excluded again when it returns.
        form: The one form that is excluded. It is empty if all are.
    """

    text: str
    lang: str
    concept: str
    uri: str
    waiting: bool = False
    form: str = ""


def list_exclusions(graph: Graph, name: str, output: FilePath | None) -> Results[Exclusion]:
    held = thesaurus(graph, graph.probe(), name)
    if output:
        export_exclusions(held, output)
    labels = held.labels
    whole = [(at, "") for at in np.flatnonzero(held.excluded).tolist()]
    present = [
        Exclusion(labels.text[at], labels.lang[at], held.label(owner), held.uris[owner], form=form)
        for at, form in sorted(whole + [(at, form) for at, form in held.excluded_forms])
        for owner in [int(labels.concept[at])]
    ]
    waiting = [
        Exclusion(rule.text, rule.lang, "", rule.concept, waiting=True, form=rule.form)
        for rule in waiting_rules(held, rules_of(held))
    ]
    return Results((*present, *waiting))


def change_exclusions(
    graph: Graph,
    name: str,
    labels: Sequence[str],
    lang: str | None,
    concept: str | None,
    forms: Sequence[str],
    file: FilePath | None,
    encoding: str | None,
    undo: bool,
) -> None:
    language = language_of(lang) if lang else ""
    with graph.lock("Vocabulary", name) as catalog:
        held = thesaurus(graph, catalog, name)
        rules, uri = rules_of(held), _uri(held, concept or "")
        named = [
            ExclusionRule(text.strip(), language, uri, form.strip())
            for text in labels
            for form in forms or [""]
        ]
        for rule in named:
            if not (labels_of(held, rule) or (undo and any(map(rule.includes, rules)))):
                where = f" in {lang}" if lang else ""
                known = [text for _, text, tag, _ in held.labels if _serves(tag, language)]
                hint = did_you_mean(rule.text, known)
                raise NotFoundError(f"{concept or name} has no label {rule.text!r}{where}.{hint}")
            if forms and not undo and not _can_be_written(held, rule):
                raise InputError(
                    f"{rule.form!r} is no form of the label {rule.text!r}. "
                    "`kosgraph corpus show CORPUS ID` lists the words of a document's mentions."
                )
        # A file's labels need not be in this version: it may have been saved from another.
        named += _in_file(held, file, encoding) if file else ()
        rules = without_rules(held, rules, named) if undo else with_rules(rules, named)
        write_exclusions(graph, held, rules)
        follow_vocabulary(graph, name, held)


def _serves(tag: str, language: str) -> bool:
    return not language or primary(tag) in ("", language)


def _can_be_written(held: Thesaurus, rule: ExclusionRule) -> bool:
    """Whether the form spells one of the rule's labels. An untagged one can have any form."""
    for at in labels_of(held, rule):
        if not (language := primary(held.labels.lang[at]) or rule.lang):
            return bool(units_in(rule.form, "und"))
        for own, given in product(*(spellings_of(one, language) for one in (rule.text, rule.form))):
            if len(own) == len(given) and all(map(is_form_of, given, own, repeat(language))):
                return True
    return False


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
