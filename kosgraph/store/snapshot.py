"""A corpus's edges as sparse arrays.

Documents and names are sorted. Equal graphs therefore give equal arrays regardless of their
history, and ties are always broken in the same way.
"""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Any, TypeVar

import numpy as np

from kosgraph.arrays import position
from kosgraph.graph.cache import Memo, fingerprint_of
from kosgraph.store.membership import Membership, union
from kosgraph.store.text_index import TextIndex

T = TypeVar("T")


def concept_key(vocabulary: str, uri: str) -> str:
    """A concept's name among a snapshot's mentions and subjects."""
    return f"{vocabulary}:{uri}"


@dataclass(frozen=True)
class Snapshot:
    """A corpus at one revision, as it was read in `epoch`."""

    corpus: str
    epoch: str
    revision: int
    stamp: str
    ids: list[str]
    languages: "np.ndarray[Any, np.dtype[np.str_]]"  # each document's primary subtag
    terms: Membership  # one row per word, shared by all languages
    mentions: Membership
    subjects: Membership
    texts: TextIndex
    spellings: dict[str, str]  # readable forms that differ from the normal form
    _derived: Memo = field(default_factory=Memo, init=False, repr=False, compare=False)

    @property
    def version(self) -> str:
        """A cache key for values that also read the graph, such as texts or metadata."""
        return f"{self.epoch}/{self.stamp}"

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content: the cache key for values that are derived from it alone."""
        return fingerprint_of(replace(self, epoch="", revision=0, stamp=""))

    @cached_property
    def language_counts(self) -> dict[str, int]:
        """Documents by language, the commonest language first."""
        counts, rest = {}, self.languages
        while len(rest):  # with few languages, this is faster than sorting
            same = rest == rest[0]
            counts[str(rest[0])], rest = int(same.sum()), rest[~same]
        return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))

    def derive(self, key: Hashable, build: Callable[[], T]) -> T:
        """Compute a value once, and cache it as long as the snapshot.

        A snapshot outlasts outside writes, so `build` must not read the graph.
        """
        return self._derived.get(key, build)

    def reread_as(self, fresh: "Snapshot") -> "Snapshot":
        """Return `fresh`, or if it is the same, this snapshot with all that is derived from it."""
        if fresh.stamp != self.stamp or fresh.fingerprint != self.fingerprint:
            return fresh
        object.__setattr__(self, "epoch", fresh.epoch)  # in place, since cached values hold it
        return self

    def patched(self, changed: Collection[str], fresh: "Snapshot") -> "Snapshot":
        """Return a copy in which the `changed` documents are replaced by those in `fresh`."""
        keep = np.ones(len(self.ids), bool)
        keep[[at for id_ in changed if (at := position(self.ids, id_)) is not None]] = False
        ids, kept_at, fresh_at = union(list(compress(self.ids, keep.tolist())), fresh.ids)
        languages = np.empty(len(ids), np.result_type(self.languages, fresh.languages))
        languages[kept_at], languages[fresh_at] = self.languages[keep], fresh.languages

        def merge(old: Membership, new: Membership) -> Membership:
            return old.merged(keep, kept_at, new, fresh_at)

        terms = merge(self.terms, fresh.terms)
        spellings = {
            word: spelling for word, spelling in self.spellings.items()
            if fresh.terms.row(word) is None and terms.row(word) is not None
        }  # fmt: skip
        return Snapshot(
            self.corpus,
            self.epoch,  # the unchanged documents were read in this epoch
            fresh.revision,
            fresh.stamp,
            ids,
            languages.astype(f"U{np.char.str_len(languages).max(initial=1)}"),
            terms,
            merge(self.mentions, fresh.mentions),
            merge(self.subjects, fresh.subjects),
            self.texts.merged(keep, kept_at, fresh.texts, fresh_at),
            dict(sorted((spellings | fresh.spellings).items())),
        )
