"""The `angles` signals: the cosine of query and document in each space that indexes the corpus.

The code for spaces is imported only if the corpus has a space.
"""

from collections.abc import Sequence

from kosgraph.errors import InputError
from kosgraph.queries.search.signals.base import SearchContext, Signal
from kosgraph.store.embeddings import supplied_space


def open_signals(context: SearchContext, language: str) -> Sequence[Signal]:
    if not _has_spaces(context):
        return []
    from kosgraph.queries.search.signals.angles.space_selection import angle_signals
    from kosgraph.queries.search.signals.angles.supplied_signal import SuppliedSignal

    signals = angle_signals(context.graph, context.catalog, context.snapshot, language)
    if space := supplied_space(context.catalog, context.snapshot.corpus):
        return [*signals, SuppliedSignal(context, space, language)]
    if context.by == "angles" and not signals:
        raise InputError(
            f"No space supports queries in {language!r} for the corpus {context.snapshot.corpus}. "
            "Choose another `lang`, or load a space in that language that shares a vocabulary "
            "with the corpus."
        )
    return signals


def query_languages(context: SearchContext) -> Sequence[str]:
    if not _has_spaces(context):
        return []
    from kosgraph.queries.search.signals.angles.space_selection import angle_languages

    return angle_languages(context.catalog, context.snapshot.corpus) or []


def _has_spaces(context: SearchContext) -> bool:
    corpus = context.snapshot.corpus
    spaces = context.catalog.get("Corpus", corpus).indexed_by("Space")
    if context.by == "angles" and not spaces:
        raise InputError(
            f"No space indexes {corpus}. Run `kosgraph corpus index {corpus} --space NAME`."
        )
    return bool(spaces)
