"""Read a corpus's whole input before anything is written, so that a bad file changes nothing."""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import Any, NamedTuple, Self, TypeVar

import regex

from kosgraph.arrays import batches
from kosgraph.errors import InputError
from kosgraph.loaders.corpus.digests import content_digest, type_marks
from kosgraph.loaders.formats.embeddings import EmbeddedDocument
from kosgraph.progress import task
from kosgraph.store.documents import Document, full_text
from kosgraph.text.languages import UNDETERMINED, Detection, detect_each, primary

_DOCUMENTS_A_BLOCK = 500
# Detection is unreliable for short texts in Latin letters. Its result is accepted only if
# this share of the input was detected as the same language.
_SHORT_TEXT = 200
_SHARE_TO_BELIEVE = 0.02
_VECTOR_BYTES_A_CHARACTER = 8
_ONLY_LATIN = regex.compile(r"[\p{Latin}\P{L}]*")


class Staged(NamedTuple):
    """A document that is ready to be written. `digest` tells whether the stored one differs."""

    id: str
    digest: str
    lang: str
    title: str
    text: str
    subjects: tuple[str, ...]
    meta: dict[str, Any]
    vector: bytes  # empty unless the input has an embedding; not part of `digest`

    def length(self) -> int:
        """Its weight in a transaction, in characters."""
        return len(self.title) + len(self.text) + len(self.vector) // _VECTOR_BYTES_A_CHARACTER


_AnyDocument = TypeVar("_AnyDocument", Document, Staged)


class Staging:
    """Validated documents in a temporary file. If an id is repeated, the last document is kept."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.last_place: dict[str, int] = {}
        self.empty = self.only_titles = self.guessed = 0
        self._empty_ids: set[str | None] = set()
        self.repeated: list[str] = []
        self.meta_names: set[str] = set()
        self._languages: Counter[str] = Counter()
        self._file = TemporaryFile()  # noqa: SIM115
        self._sizes: list[int] = []
        try:
            with task("Reading the input") as advance:
                for block in batches(self._accept(documents), _DOCUMENTS_A_BLOCK):
                    self._sizes.append(self._file.write(marshal.dumps(block)))
                    advance(len(block))
        except OSError as error:
            self._file.close()
            raise InputError(
                f"Cannot write a temporary file: {error.strerror}. Check TMPDIR."
            ) from error
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self.last_place)

    def __contains__(self, id_: str) -> bool:
        """Whether the input has a row with this id, even one that is skipped for having no text."""
        return id_ in self.last_place or id_ in self._empty_ids

    def commonest_language(self) -> str | None:
        return next((language for language, _ in self._languages.most_common(1)), None)

    def documents(self, usual_language: str | None) -> Iterator[Staged]:
        """Yield each document once. A text too short for detection gets the commonest language."""
        fallback = self.commonest_language() or usual_language
        self._file.seek(0)
        rows = (row for size in self._sizes for row in marshal.loads(self._file.read(size)))
        for place, (document, found) in enumerate(_with_detections(map(Staged._make, rows))):
            if self.last_place[document.id] == place:
                yield self._with_language(document, found.language, fallback)

    def _with_language(self, document: Staged, guess: str | None, fallback: str | None) -> Staged:
        if document.lang:
            return document
        least = _SHARE_TO_BELIEVE * self._languages.total()
        believed = guess if guess and self._languages[guess] > least else None
        return document._replace(lang=believed or fallback or guess or UNDETERMINED)

    def _accept(self, documents: Iterable[Document]) -> Iterator[tuple[Any, ...]]:
        place = 0
        for document, found in _with_detections(documents):
            text = full_text(document.title, document.text)
            if not text or text.isspace():
                self.empty += 1
                self._empty_ids.add(document.id)
                continue
            content = content_digest(document)
            id_, digest = document.id or content, content + type_marks(document.meta)
            if id_ in self.last_place:
                self.repeated.append(id_)
            self.last_place[id_] = place
            place += 1
            if lang := document.lang or (found.language if found.sure else None):
                self._languages[primary(lang)] += 1
            if not document.lang and len(text) < _SHORT_TEXT and _ONLY_LATIN.fullmatch(text):
                lang = None
            self.guessed += not lang
            self.only_titles += not document.text
            self.meta_names.update(document.meta)
            vector = document.vector if isinstance(document, EmbeddedDocument) else b""
            stated = document.title, document.text, document.subjects, document.meta
            yield id_, digest, lang, *stated, vector


def _with_detections(documents: Iterable[_AnyDocument]) -> Iterator[tuple[_AnyDocument, Detection]]:
    """Languages are detected a block at a time, and only for documents that have none."""
    for block in batches(documents, _DOCUMENTS_A_BLOCK):
        texts = ["" if one.lang else full_text(one.title, one.text) for one in block]
        yield from zip(block, detect_each(texts), strict=True)
