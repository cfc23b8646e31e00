"""Turn a table row or a JSON object into a valid document."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.embeddings import EmbeddedDocument, is_blank, read_vector
from kosgraph.records import shortened
from kosgraph.store.documents import Document
from kosgraph.store.vectors import packed
from kosgraph.text.languages import language_tag
from kosgraph.text.words import column_name

# A record's place in its file, for messages, and the record.
LocatedRecord: TypeAlias = tuple[str, Mapping[str, Any]]

MAX_DOCUMENT_LENGTH = 10_000_000
MAX_ID_LENGTH = 1000
MAX_FIELD_NAME_LENGTH = 200
MAX_METADATA_DEPTH = 100

_SUBJECTS = ("subjects", "subject_uris")
_NESTED_META = ("metadata", "meta")
_URIS = re.compile(r"(?:\s*<[^<>]+>|\s*(?:https?|urn):[^\s;|]+(?!\S))+\s*")
_URI = re.compile(r"<([^<>]+)>|(\S+)")

_name = lru_cache(maxsize=4096)(column_name)


@dataclass(frozen=True)
class Fields:
    """The user's options for the input: `--text`, `--id`, `--lang` and `--embedding`.

    `remedy` is the advice if no field contains text. `usual_ids` are tried if `id` is not given.
    """

    text: tuple[str, ...] = ()
    id: str | None = None
    lang: str | None = None
    remedy: str = "Put the text in a field named `text`."
    usual_ids: tuple[str, ...] = ("id", "_id", "document_id")
    embedding: str | None = None

    @cached_property
    def text_names(self) -> tuple[str, ...]:
        return tuple(map(column_name, self.text)) or ("text",)

    @cached_property
    def id_names(self) -> tuple[str, ...]:
        return (column_name(self.id),) if self.id else self.usual_ids

    @cached_property
    def required(self) -> frozenset[str]:
        """The fields that the user named. The input must have all of them."""
        return frozenset(map(column_name, (*self.text, *filter(None, [self.id]))))

    def fit(self, names: Collection[str]) -> bool:
        """Whether input with these field names can contain documents."""
        has_text = bool(self.text) or "text" in names or "title" in names
        return has_text and self.required.issubset(names)

    def missing(self, source: str, names: list[str]) -> InputError:
        """The error for input whose field names do not fit."""
        missing = sorted(self.required - set(map(column_name, names))) or ["text"]
        return InputError(
            f"{source} has no field {listed([repr(name) for name in missing])}, "
            f"only {listed([repr(name) for name in names], 12)}. {self.remedy}"
        )

    def checked(self, records: Iterable[LocatedRecord], source: str) -> Iterator[LocatedRecord]:
        """Pass on records that have no header, and raise at the end if their fields do not fit."""
        seen: set[str] = set()
        for place, record in records:
            seen.update(record)
            yield place, record
        names = {column_name(str(name)) for name in seen}
        if seen and not self.fit(names) and (self.required or "metadata" not in names):
            raise self.missing(source, sorted(map(str, seen)))

    def document(self, record: Mapping[str, Any]) -> Document:
        values = _by_name(record)
        nested = {
            key: _by_name(values.pop(key))
            for key in _NESTED_META
            if isinstance(values.get(key), Mapping)
        }
        vector = self._popped_vector(values, *nested.values()) if self.embedding else None
        parts = [_text(values.pop(name, None), name) for name in self.text_names]
        text = "\n".join(filter(None, parts))
        title = _text(values.pop("title", None), "title").strip()
        for inner in nested.values():
            title = title or _text(inner.pop("title", None), "title").strip()
        if len(text) + len(title) > MAX_DOCUMENT_LENGTH:
            raise InputError(f"the text has over {MAX_DOCUMENT_LENGTH:,} characters. Split it.")
        id_ = _id(_first(values, self.id_names))
        lang = _text(values.pop("lang", None), "lang").strip() or self.lang
        subjects = _subjects(_first(values, _SUBJECTS))
        meta = _merged(_meta(values), nested)
        document = Document(text, id_, title, lang and language_tag(lang), subjects, meta)
        if vector is None or not (title or text.strip()):
            return document
        numbers = read_vector(vector, f"the vector of {document_name(document)}")
        return EmbeddedDocument(**vars(document), vector=packed(numbers))

    def _popped_vector(self, *places: dict[str, Any]) -> Any:
        found = [place.pop(str(self.embedding), None) for place in places]
        return next((value for value in found if not is_blank(value)), None)


def document_name(document: Document) -> str:
    return f"the document {document.id or shortened(document.title or document.text, 40)!r}"


def is_uri_list(cell: str) -> bool:
    return _URIS.fullmatch(cell) is not None


def _by_name(record: Mapping[str, Any]) -> dict[str, Any]:
    values = {_name(str(key)): value for key, value in record.items()}
    if len(values) < len(record):
        raise InputError("two field names differ only in case or spaces. Rename one of them.")
    return values


def _first(values: dict[str, Any], names: tuple[str, ...]) -> Any:
    for name in names:
        if values.get(name) is not None:
            return values.pop(name)
    return None


def _text(value: Any, name: str) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value).removesuffix(".0")  # a data frame turns the id 7 into 7.0
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        return "\n".join(value)
    raise InputError(f"the field {name!r} must be text, not {type(value).__name__}.")


def _id(value: Any) -> str | None:
    if isinstance(value, list | tuple) and len(value) > 1:
        raise InputError("the id is a list. Give one mapping for each document, not columns.")
    id_ = _text(value, "id").strip()
    if len(id_) > MAX_ID_LENGTH:
        raise InputError(f"the id has over {MAX_ID_LENGTH:,} characters.")
    return id_ or None


def _subjects(value: Any) -> tuple[str, ...]:
    if not value or (isinstance(value, float) and math.isnan(value)):
        return ()
    if isinstance(value, str):
        if is_uri_list(value):
            value = [bracketed or bare for bracketed, bare in _URI.findall(value)]
        else:
            value = re.split(r"[;|\n]", value)
    if not isinstance(value, list | tuple):
        raise InputError("the subjects must be a list of URIs or labels.")
    named = (
        one.get("uri") or one.get("label") if isinstance(one, Mapping) else one for one in value
    )
    cleaned = (_text(one, "subjects").strip().removeprefix("<").removesuffix(">") for one in named)
    return tuple(sorted(set(filter(None, cleaned))))


def _merged(meta: dict[str, Any], nested: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    """Add the nested fields. If a name is taken, use the form `metadata.source`."""
    for parent, inner in nested.items():
        for name, value in _meta(inner).items():
            key = name if meta.get(name, value) == value else f"{parent}.{name}"
            if meta.setdefault(key, value) != value:
                raise InputError(f"the field {key!r} has two values. Rename one.")
    return meta


def metadata_changes(given: Mapping[str, Any]) -> dict[str, Any]:
    """Fields with the names and values that a load would give them. None stands for no value."""
    if not isinstance(given, Mapping):
        raise InputError("The metadata must map fields to values, such as {'year': 1987}.")
    values = _by_name(given)
    return dict.fromkeys(values) | _meta(values)


def _meta(values: Mapping[str, Any]) -> dict[str, Any]:
    meta = {}
    for name, value in values.items():
        if len(name) > MAX_FIELD_NAME_LENGTH or not name.isprintable():
            raise InputError(f"{name[:40]!r} is too long or unprintable for a field name.")
        if (plain := _json_value(value, name)) not in (None, "", [], {}):
            meta[name] = plain
    return meta


def _json_value(value: Any, name: str, depth: int = 0) -> Any:
    """A value as JSON has it. NaN becomes null, and a date or any other object its text."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if depth > MAX_METADATA_DEPTH:
        raise InputError(f"the field {name!r} nests over {MAX_METADATA_DEPTH} levels. Flatten it.")
    if isinstance(value, Mapping):
        return {str(key): _json_value(item, name, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_json_value(item, name, depth + 1) for item in value]
    if isinstance(value, Enum):
        return _json_value(value.value, name, depth)
    return _json_value(value.tolist(), name, depth) if hasattr(value, "tolist") else str(value)
