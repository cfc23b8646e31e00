"""The `words` signal: BM25 on the words and concepts of a query, translated where necessary."""

from kosgraph.queries.search.signals.base import SearchContext
from kosgraph.queries.search.signals.words.word_signal import WordSignal


def open_signals(context: SearchContext, language: str) -> list[WordSignal]:
    return [WordSignal.of(context, language)]
