"""Hashes of a document's input: its default id, and whether the stored document differs."""

import hashlib
from collections.abc import Mapping
from typing import Any

from kosgraph.errors import InputError
from kosgraph.store.documents import Document
from kosgraph.store.metadata import json_text


def content_digest(document: Document) -> str:
    """Hash a document. This is also the default id, so changing it would duplicate documents."""
    meta = (f"{name}={_spelling(value)}" for name, value in sorted(document.meta.items()))
    parts = document.id or "", document.lang or "", document.title, document.text
    try:
        content = "\0".join((*parts, *document.subjects, *meta)).encode()
    except UnicodeEncodeError:
        raise InputError(
            f"The document {document.id or document.text[:40]!r} contains an unpaired surrogate, "
            "such as \\ud83d. Remove it."
        ) from None
    return hashlib.blake2b(content, digest_size=10).hexdigest()


def type_marks(metadata: Mapping[str, Any]) -> str:
    """`content_digest` is the same for `7` and `"7"`, so this marks what is not text."""
    typed = (at for at, name in enumerate(sorted(metadata)) if not isinstance(metadata[name], str))
    bits = sum(1 << at for at in typed)
    return f"-{bits:x}" if bits else ""


def input_digest(document: Document) -> str:
    return content_digest(document) + type_marks(document.meta)


def _spelling(value: Any) -> str:
    is_texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
    return json_text(value) if isinstance(value, list | dict) and not is_texts else str(value)
