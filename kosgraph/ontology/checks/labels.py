"""Checks of labels, notes and their languages."""

from collections.abc import Iterable

import langcodes
import regex

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.checks.inspection import (
    ERROR,
    INFO,
    WARNING,
    Checks,
    Found,
    Inspection,
    each,
    grouped,
)
from kosgraph.ontology.rdf import Pair

checks = Checks()

# The two joiners are part of ordinary spelling in Persian and in India's scripts.
_UNPRINTABLE = regex.compile(r"[\p{C}--[\u200c\u200d]]", regex.V1)


def _by_resource(details: Iterable[Pair]) -> Found:
    return (((uri,), ", ".join(sorted(found))) for uri, found in grouped(details).items())


@checks.declare(
    "ipl",
    ERROR,
    "several preferred labels in one language (S14)",
    "Keep one prefLabel for each language, and make the others altLabel.",
)
def inconsistent_preferred_labels(it: Inspection) -> Found:
    preferred = grouped(((f[0], f[3]), f[2]) for f in it.skos_labels if f[1] == "pref")
    return _by_resource(
        (uri, rdf.literal(text, lang))
        for (uri, lang), texts in preferred.items()
        if len(texts) > 1
        for text in texts
    )


@checks.declare(
    "dlv",
    ERROR,
    "one text as two kinds of label (S13)",
    "Keep the text as only one of prefLabel, altLabel and hiddenLabel.",
)
def disjoint_labels(it: Inspection) -> Found:
    return _by_resource(
        (uri, rdf.literal(text, lang))
        for uri, kind, text, lang in it.skos_labels
        for other in facts.LABELS[: facts.LABELS.index(kind)]
        if (uri, other, text, lang) in it.skos_labels
    )


@checks.declare("el", WARNING, "blank label", "Give the label a text, or remove it.")
def empty_labels(it: Inspection) -> Found:
    return each(uri for uri, kind, text, _ in it.texts if kind in facts.LABELS and not text.strip())


@checks.declare(
    "ucil", WARNING, "unprintable characters in a label", "Type the label again without them."
)
def unprintable_characters(it: Inspection) -> Found:
    return _by_resource(
        (uri, f"U+{ord(character):04X}")
        for uri, kind, text, _ in it.texts
        if kind in facts.LABELS and not text.isprintable()
        for character in _UNPRINTABLE.findall(text)
    )


@checks.declare(
    "ml",
    WARNING,
    "concept with no preferred label, or scheme with no label or title",
    "Add a skos:prefLabel.",
)
def missing_labels(it: Inspection) -> Found:
    concepts = (it.concepts | it.undefined) - facts.having(it.labels, "pref")
    return each(concepts | (it.source.schemes - facts.having(it.texts, "pref")))


@checks.declare(
    "ol",
    WARNING,
    "concepts that share a label",
    "Merge the concepts, or tell the labels apart with a qualifier: Mercury (planet).",
)
def overlapping_labels(it: Inspection) -> Found:
    sharing = grouped(((text.casefold(), lang), uri) for uri, _, text, lang in it.labels)
    shared = grouped(
        (tuple(sorted(uris)), rdf.literal(*label))
        for label, uris in sharing.items()
        if len(uris) > 1 and label[0].strip()
    )
    return ((uris, ", ".join(sorted(labels))) for uris, labels in shared.items())


@checks.declare(
    "oilt",
    WARNING,
    "label or note whose language tag is absent or invalid",
    "Give each text a BCP 47 tag, such as @en or @pt-BR.",
)
def omitted_or_invalid_tags(it: Inspection) -> Found:
    tags = {fact[3] for fact in it.texts}
    invalid = {tag for tag in tags if not tag or not langcodes.tag_is_valid(tag)}
    found = [(uri, f"@{tag}" if tag else "no tag") for uri, _, _, tag in it.texts if tag in invalid]
    repairs = (rdf.TAG_REPAIRED, rdf.TAG_DROPPED)
    found += [(r.subject, f"@{r.written}") for r in it.source.triples.repairs if r.what in repairs]
    return _by_resource(found)


def _languages(it: Inspection) -> dict[str, set[str]]:
    found = grouped((uri, lang) for uri, kind, _, lang in it.texts if lang and kind in facts.LABELS)
    return {uri: found.get(uri, set()) for uri in it.concepts}


@checks.declare(
    "ilc", INFO, "concept that lacks a language which others have", "Translate its label."
)
def incomplete_language_coverage(it: Inspection) -> Found:
    languages = _languages(it)
    every = set[str]().union(*languages.values())
    for uri, own in languages.items():
        if own != every:
            yield (uri,), f"lacks {', '.join(sorted(every - own))}"


@checks.declare(
    "ncl",
    WARNING,
    "no language that all concepts share",
    "Label every concept in one language at least.",
)
def no_common_language(it: Inspection) -> Found:
    if not set.intersection(*_languages(it).values()):
        yield (), "the whole vocabulary"


@checks.declare("uc", INFO, "concept with no note", "Add a skos:definition or a skos:scopeNote.")
def undocumented_concepts(it: Inspection) -> Found:
    documented = {fact[0] for fact in it.texts if fact[1] in facts.NOTES}
    return each(it.concepts - documented - {uri for uri, _ in it.source.pairs(*facts.NOTES)})
