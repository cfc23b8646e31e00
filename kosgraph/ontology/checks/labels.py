"""Checks of labels, notes and their languages."""

from collections.abc import Iterable

import langcodes
import regex

from kosgraph.ontology import facts, rdf
from kosgraph.ontology.checks import declare
from kosgraph.ontology.checks.inspection import Found, Inspection, each, grouped
from kosgraph.ontology.rdf import Pair
from kosgraph.text.languages import standard_tag

# The two joiners are part of ordinary spelling in Persian and in India's scripts.
_UNPRINTABLE = regex.compile(r"[\p{C}--[\u200c\u200d]]", regex.V1)


def _by_resource(details: Iterable[Pair]) -> Found:
    return (((uri,), ", ".join(sorted(found))) for uri, found in grouped(details).items())


@declare.error(
    "ipl",
    "several preferred labels in one language (S14)",
    "Keep one prefLabel for each language, and make the others altLabel.",
)
def inconsistent_preferred_labels(view: Inspection) -> Found:
    preferred = grouped(((f[0], f[3]), f[2]) for f in view.skos_labels if f[1] == "pref")
    return _by_resource(
        (uri, rdf.literal(text, lang))
        for (uri, lang), texts in preferred.items()
        if len(texts) > 1
        for text in texts
    )


@declare.error(
    "dlv",
    "same text used as two kinds of label (S13)",
    "Keep the text as only one of prefLabel, altLabel and hiddenLabel.",
)
def disjoint_labels(view: Inspection) -> Found:
    return _by_resource(
        (uri, rdf.literal(text, lang))
        for uri, kind, text, lang in view.skos_labels
        for other in facts.LABELS[: facts.LABELS.index(kind)]
        if (uri, other, text, lang) in view.skos_labels
    )


@declare.warning("el", "blank label", "Give the label a text, or remove it.")
def empty_labels(view: Inspection) -> Found:
    return each(
        uri for uri, kind, text, _ in view.texts if kind in facts.LABELS and not text.strip()
    )


@declare.warning("ucil", "unprintable characters in a label", "Type the label again without them.")
def unprintable_characters(view: Inspection) -> Found:
    return _by_resource(
        (uri, f"U+{ord(character):04X}")
        for uri, kind, text, _ in view.texts
        if kind in facts.LABELS and not text.isprintable()
        for character in _UNPRINTABLE.findall(text)
    )


@declare.warning(
    "ml",
    "concept with no preferred label, or scheme with no label or title",
    "Add a skos:prefLabel.",
)
def missing_labels(view: Inspection) -> Found:
    concepts = (view.concepts | view.undefined) - facts.having(view.labels, "pref")
    return each(concepts | (view.source.schemes - facts.having(view.texts, "pref")))


@declare.warning(
    "ol",
    "concepts that share a label",
    "Merge the concepts, or add a qualifier to the labels: Mercury (planet).",
)
def overlapping_labels(view: Inspection) -> Found:
    tags = _one_tag_each(view)
    sharing = grouped(((text.casefold(), tags[lang]), uri) for uri, _, text, lang in view.labels)
    shared = grouped(
        (tuple(sorted(uris)), rdf.literal(*label))
        for label, uris in sharing.items()
        if len(uris) > 1 and label[0].strip()
    )
    return ((uris, ", ".join(sorted(labels))) for uris, labels in shared.items())


@declare.warning(
    "oilt",
    "label or note whose language tag is absent or invalid",
    "Give each text a BCP 47 tag, such as @en or @pt-BR.",
)
def omitted_or_invalid_tags(view: Inspection) -> Found:
    tags = {fact[3] for fact in view.texts}
    invalid = {tag for tag in tags if not tag or not langcodes.tag_is_valid(tag)}
    found = [
        (uri, f"@{tag}" if tag else "no tag") for uri, _, _, tag in view.texts if tag in invalid
    ]
    repairs = (rdf.TAG_REPAIRED, rdf.TAG_DROPPED)
    found += [
        (r.subject, f"@{r.written}") for r in view.source.triples.repairs if r.what in repairs
    ]
    return _by_resource(found)


def _one_tag_each(view: Inspection) -> dict[str, str]:
    """Map the file's tags that mean the same, such as `de` and `deu`, to the first of them."""
    tags = sorted({fact[3] for fact in view.texts}, reverse=True)
    first = {standard_tag(tag): tag for tag in tags}
    return {tag: first[standard_tag(tag)] for tag in tags}


def _languages(view: Inspection) -> dict[str, set[str]]:
    tags = _one_tag_each(view)
    found = grouped(
        (uri, tags[lang]) for uri, kind, _, lang in view.texts if lang and kind in facts.LABELS
    )
    return {uri: found.get(uri, set()) for uri in view.concepts}


@declare.info("ilc", "concept with no label in some languages", "Translate its label.")
def incomplete_language_coverage(view: Inspection) -> Found:
    languages = _languages(view)
    every = set[str]().union(*languages.values())
    for uri, own in languages.items():
        if own != every:
            yield (uri,), f"lacks {', '.join(sorted(every - own))}"


@declare.warning(
    "ncl",
    "no language that all concepts share",
    "Label every concept in at least one common language.",
)
def no_common_language(view: Inspection) -> Found:
    if not set.intersection(*_languages(view).values()):
        yield (), "the whole vocabulary"


@declare.info("uc", "concept with no note", "Add a skos:definition or a skos:scopeNote.")
def undocumented_concepts(view: Inspection) -> Found:
    documented = {fact[0] for fact in view.texts if fact[1] in facts.NOTES}
    return each(view.concepts - documented - {uri for uri, _ in view.source.pairs(*facts.NOTES)})
