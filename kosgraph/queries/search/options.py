"""The options that `search`, `similar` and `search_batch` share."""

from collections.abc import Sequence
from typing import TypedDict

from kosgraph.queries.metadata.conditions import Where
from kosgraph.queries.search.signals import SignalName


class SearchOptions(TypedDict, total=False):
    """Which documents are hits, and how they are scored. `Corpus.search` describes each option."""

    by: SignalName | None
    doc_lang: str | Sequence[str] | None
    where: Where | None
    concept: str | Sequence[str]
    exact: bool
    operators: bool
    prefix: bool


class PageOptions(SearchOptions, total=False):
    """Also which hits are returned, and what is counted over all of them."""

    offset: int
    sort: str | Sequence[str]
    facet: str | Sequence[str]
    facet_limit: int
    by_concept: int
    passages: int
