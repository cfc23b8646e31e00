"""The tools for vocabularies. An agent reads each docstring as the tool's description."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from kosgraph.queries.browsing.results import ConceptName, ConceptText
from kosgraph.records import shortened
from kosgraph.service.api.connection import Connection
from kosgraph.service.mcp.answers import LINE, Answer, Limit, Name, answer, first
from kosgraph.text.languages import primary

_NOTE = 1000
_NOTES = 5

VocabularyName = Annotated[Name, Field(description="A name from list_vocabularies.")]
LabelLanguage = Annotated[Name | None, Field(description="The labels' language, such as `de`.")]


def list_vocabularies(kg: Connection) -> Answer:
    """List the thesauri and lists of subjects, with their languages and corpora."""
    found = [
        answer(name=one.name, concepts=one.concepts, languages=one.languages, corpora=one.corpora)
        for one in kg.vocabularies()
    ]
    return {"vocabularies": found}


def find_concepts(
    kg: Connection,
    vocab: VocabularyName,
    query: Annotated[Name, Field(description="A label or its start, a notation or a URI.")],
    k: Limit = 10,
    lang: LabelLanguage = None,
) -> Answer:
    """Look up concepts by a label in any language. Typos are tolerated, and 1 is an exact match.

    Pass a concept's `uri` to show_concept, or to search as `concept`. For the concepts that a
    whole sentence or text is about, use suggest_subjects.
    """
    found = [
        answer(
            uri=one.uri,
            label=shortened(one.label, LINE),
            notation=one.notation,
            matched=shortened(one.matched, LINE) if one.matched != one.label else None,
            score=one.score,
        )
        for one in kg.vocabulary(vocab).find(query, lang=lang, k=k)
    ]
    return {"concepts": found}


def show_concept(
    kg: Connection,
    vocab: VocabularyName,
    concept: Annotated[Name, Field(description="Its URI, notation or exact label.")],
    lang: LabelLanguage = None,
) -> Answer:
    """Show a concept's translations, synonyms and notes, and the concepts it is linked to.

    `mentioned_in` and `subject_of` count documents.
    """
    found = kg.vocabulary(vocab).show(concept, lang=lang)

    def own_first(texts: Sequence[ConceptText]) -> list[ConceptText]:
        return sorted(texts, key=lambda one: primary(one.lang) != primary(found.lang))

    synonyms = own_first([one for one in found.labels if one.kind == "alt"])
    notes = [f"{one.kind}: {shortened(one.text, _NOTE)}" for one in own_first(found.notes)]
    return answer(
        uri=found.uri,
        label=shortened(found.label, LINE),
        notation=found.notation,
        deprecated=found.deprecated or None,
        replaced_by=_names(found.replaced_by),
        labels={one.lang: shortened(one.text, LINE) for one in found.labels if one.kind == "pref"},
        synonyms=first([f"{shortened(one.text, LINE)} ({one.lang or 'und'})" for one in synonyms]),
        notes=first(notes, _NOTES),
        broader=_names(found.parents),
        narrower=_names(found.children),
        related=_names(found.related),
        mappings=first([f"{one.kind} {one.uri}" for one in found.mappings]),
        mentioned_in=found.mentioned_in,
        subject_of=found.subject_of,
    )


def suggest_subjects(
    kg: Connection,
    vocab: VocabularyName,
    text: Annotated[
        str, Field(min_length=1, max_length=1_000_000, description="A title, abstract or text.")
    ],
    corpus: Annotated[
        Name | None,
        Field(description="A corpus whose documents have subjects from `vocab`, to learn from."),
    ] = None,
    k: Limit = 10,
    lang: Annotated[
        Name | None, Field(description="The text's language. Default: detect it.")
    ] = None,
    label_lang: LabelLanguage = None,
) -> Answer:
    """Suggest the concepts of a vocabulary that a text is about, to tag or to classify it.

    A score is the probability that a human indexer would assign the subject. Suggestions are much
    better with a `corpus` to learn from. Without one, they rest on the concepts' labels alone.
    """
    suggester = kg.suggester(vocab, corpus)
    found = suggester.suggest(text, lang=lang, k=k, label_lang=label_lang, evidence=False)
    subjects = [
        answer(
            uri=one.uri, label=shortened(one.label, LINE), notation=one.notation, score=one.score
        )
        for one in found
    ]
    return answer(lang=found.lang, learned_from=found.learned_from, subjects=subjects)


def _names(concepts: Sequence[ConceptName]) -> tuple[Any, ...]:
    return first([{"uri": one.uri, "label": shortened(one.label, LINE)} for one in concepts])


TOOLS = list_vocabularies, find_concepts, show_concept, suggest_subjects
