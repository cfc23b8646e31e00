"""What search needs from the texts, since no edge states it: titles, hyphens and passages."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import chain

import numpy as np

from kosgraph.arrays import Floats, Ints, Mask
from kosgraph.store.documents import full_text
from kosgraph.store.membership import Membership, MembershipBuilder
from kosgraph.text.compounds import hyphenated_words
from kosgraph.text.passages import passages
from kosgraph.text.words import words

_BYTES_OF_A_LONG_TEXT = 2500


@dataclass(frozen=True)
class PassageIndex:
    """The words of some documents' passages, in the order of the documents and their texts."""

    words: Membership  # with the hyphenated ones
    owners: Ints  # for each passage, its document
    spans: Ints  # for each passage, its start and end in the document's text

    @classmethod
    def of(cls, texts: Iterable[tuple[int, str, str]]) -> "PassageIndex":
        """`texts` has documents' positions, titles and texts. Each passage includes the title."""
        found, rows = MembershipBuilder(), []
        for document, title, text in texts:
            for start, end in passages(text):
                passage = full_text(title, text[start:end])
                found.add(chain(words(passage), _hyphenated(passage)))
                rows.append((document, start, end))
        table = np.array(rows, np.int32).reshape(-1, 3)
        order, places = _ordered(table[:, 0])
        return cls(found.built(places, len(rows)), table[order, 0], table[order, 1:])

    @cached_property
    def starts(self) -> Ints:
        """The first passage of each document that has any."""
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def documents(self) -> Ints:
        return self.owners[self.starts]

    @cached_property
    def lengths(self) -> Floats:
        lengths: Floats = np.ones(len(self.words.names), np.float32) @ self.words.counts
        return lengths

    def of_document(self, document: int) -> slice:
        return slice(*np.searchsorted(self.owners, [document, document + 1]).tolist())

    def merged(
        self, keep: Mask, kept_at: Ints, new: "PassageIndex", new_at: Ints
    ) -> "PassageIndex":
        stays = keep[self.owners]
        moved = kept_at[(np.cumsum(keep) - 1)[self.owners[stays]]]
        owners = np.concatenate([moved, new_at[new.owners]])
        order, places = _ordered(owners)
        return PassageIndex(
            self.words.merged(stays, places[: len(moved)], new.words, places[len(moved) :]),
            owners[order],
            np.concatenate([self.spans[stays], new.spans])[order],
        )


@dataclass(frozen=True)
class TextIndex:
    title_terms: Membership
    hyphenated: Membership
    passages: PassageIndex  # of the long texts
    checksums: Ints  # of each document's title and text

    @classmethod
    def of(cls, texts: Iterable[tuple[int, str, str]], documents: int) -> "TextIndex":
        """`texts` has documents' positions, titles and texts. It is read once, as a stream."""
        titles, hyphenated, places = MembershipBuilder(), MembershipBuilder(), []
        checksums = np.zeros(documents, np.int64)

        def long_texts() -> Iterable[tuple[int, str, str]]:
            for document, title, text in texts:
                checksums[document] = _checksum(title, text)
                in_title, joined = words(title), _hyphenated(full_text(title, text))
                if in_title or joined:
                    titles.add(in_title)
                    hyphenated.add(joined)
                    places.append(document)
                if len(text.encode(errors="replace")) > _BYTES_OF_A_LONG_TEXT:
                    yield document, title, text

        long, columns = PassageIndex.of(long_texts()), np.array(places, np.int32)
        built = titles.built(columns, documents), hyphenated.built(columns, documents)
        return cls(*built, long, checksums)

    def reread(self, texts: Iterable[tuple[int, str, str]]) -> "TextIndex":
        """Like `of` for the same documents, but only the texts that differ are analysed."""
        edited = sorted(row for row in texts if _checksum(*row[1:]) != self.checksums[row[0]])
        if not edited:
            return self
        new_at = np.array([row[0] for row in edited], np.int32)
        keep = np.ones(len(self.checksums), bool)
        keep[new_at] = False
        new = TextIndex.of(((at, *row[1:]) for at, row in enumerate(edited)), len(edited))
        return self.merged(keep, np.flatnonzero(keep).astype(np.int32), new, new_at)

    def merged(self, keep: Mask, kept_at: Ints, new: "TextIndex", new_at: Ints) -> "TextIndex":
        """The same as `Membership.merged`."""
        checksums = np.empty(len(kept_at) + len(new_at), np.int64)
        checksums[kept_at], checksums[new_at] = self.checksums[keep], new.checksums
        return TextIndex(
            self.title_terms.merged(keep, kept_at, new.title_terms, new_at),
            self.hyphenated.merged(keep, kept_at, new.hyphenated, new_at),
            self.passages.merged(keep, kept_at, new.passages, new_at),
            checksums,
        )


def _checksum(title: str, text: str) -> int:
    content = f"{len(title)} {title}{text}".encode(errors="replace")
    return int.from_bytes(blake2b(content, digest_size=8).digest(), signed=True)


def _hyphenated(text: str) -> list[str]:
    return [token.word for token in hyphenated_words(text)]


def _ordered(owners: Ints) -> tuple[Ints, Ints]:
    """The passages in the order of their documents, and the place of each in that order."""
    order = np.argsort(owners, kind="stable")
    return order, np.argsort(order).astype(np.int32)
