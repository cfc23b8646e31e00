"""Read documents from files, folders and Python objects. The file formats are in `readers`."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias, cast

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.fields import Fields, LocatedRecord
from kosgraph.loaders.formats.files import FilePath, plain_name, read_text
from kosgraph.loaders.formats.readers import all_readers, detect_reader, reader_named
from kosgraph.loaders.formats.readers.base import DocumentReader, InputFile
from kosgraph.loaders.formats.readers.plain_text import SUBJECT_ENDINGS
from kosgraph.progress import log
from kosgraph.store.documents import Document

Source: TypeAlias = Document | Mapping[str, Any] | str


def read_documents(
    paths: Iterable[FilePath],
    fields: Fields | None = None,
    encoding: str | None = None,
    format: str | None = None,
) -> Iterator[Document]:
    """The documents of all files in order, including empty and repeated ones.

    `format` names the reader for all files. By default it is detected for each file.
    """
    fields, reader = fields or Fields(), reader_named(format) if format else None
    named = (InputFile(Path(path), plain_name(path).stem, fields, encoding) for path in paths)
    files = [file for one in named for file in _files(one, any_ending=reader is not None)]
    for file in _with_distinct_ids(files, reader):
        yield from _validated(_records(file, reader), fields)


def read_as_text(path: FilePath, encoding: str | None = None) -> str:
    """A whole file as one text. A plain-text file is returned as it is written."""
    file = InputFile(Path(path), plain_name(path).stem, Fields(), encoding)
    reader = detect_reader(file, [one for one in all_readers() if not one.plain_text])
    if reader is None:
        return read_text(path, encoding)
    documents = _validated(reader.read(file), file.fields)
    return "\n".join(part for one in documents for part in (one.title, one.text) if part)


def fingerprint(paths: Iterable[FilePath]) -> str:
    """A hash of the names and the bytes of all files that `read_documents` could read."""
    hashed = hashlib.blake2b()
    for path in map(Path, paths):
        beside = (path.parent / f"{plain_name(path).stem}{ending}" for ending in SUBJECT_ENDINGS)
        for file in sorted(path.rglob("*")) if path.is_dir() else [path, *beside]:
            hashed.update(os.fsencode(file))
            if file.is_file():
                with suppress(OSError), file.open("rb") as stream:  # reading reports the failure
                    hashed.update(hashlib.file_digest(stream, "blake2b").digest())
    return hashed.hexdigest()


def as_documents(sources: Iterable[Source], fields: Fields | None = None) -> Iterator[Document]:
    """Documents from Python: `Document`s, mappings with a file's fields, or plain texts."""
    sources = [sources] if isinstance(sources, Document | Mapping | str) else rows_of(sources)
    numbered = ((f"Document {number}", _record(one)) for number, one in enumerate(sources, 1))
    fields = fields or Fields()
    return _validated(fields.checked(numbered, "The input"), fields)


def rows_of(sources: Any) -> Iterable[Source]:
    """The rows of a pandas, Polars or Arrow table. Any other iterable is returned unchanged."""
    if hasattr(sources, "to_pylist"):
        return list(sources.to_pylist())
    if hasattr(sources, "iter_rows"):
        return list(sources.iter_rows(named=True))
    if not hasattr(sources, "iterrows"):
        return cast("Iterable[Source]", sources)
    named = [name for name in sources.index.names if name and name not in sources.columns]
    frame = sources.reset_index(named) if named else sources
    rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
    if not frame.columns.is_unique:
        raise InputError("Two columns of the data frame have the same name. Rename one.")
    plain = ([cell.tolist() if hasattr(cell, "tolist") else cell for cell in row] for row in rows)
    return (dict(zip(frame.columns, row, strict=True)) for row in plain)


def _record(source: Source) -> Mapping[str, Any]:
    if isinstance(source, Document):
        return vars(source)
    if isinstance(source, Mapping):
        return source
    if isinstance(source, str):
        return {"text": source}
    raise InputError(f"A document must be a mapping or a text, not {type(source).__name__}.")


def _validated(records: Iterable[LocatedRecord], fields: Fields) -> Iterator[Document]:
    for place, record in records:
        try:
            yield fields.document(record)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _files(given: InputFile, any_ending: bool) -> list[InputFile]:
    """The file itself, or the document files in a folder."""
    if not (root := given.path).is_dir():
        return [given]
    visible = []
    for path in sorted(filter(Path.is_file, root.rglob("*"))):
        if not any(part[0] == "." for part in path.relative_to(root).parts):
            id_ = plain_name(path).relative_to(root).with_suffix("").as_posix()
            visible.append(replace(given, path=path, id=id_, folder=root))
    endings = [ending for one in all_readers() if one.in_folders for ending in one.endings]
    others = [file for file in visible if file.ending not in (*endings, *SUBJECT_ENDINGS)]
    if any_ending:  # but X.tsv beside X.txt still contains subjects
        ids = {file.id for file in visible if file.ending not in SUBJECT_ENDINGS}
        readable = [f for f in visible if f.ending not in SUBJECT_ENDINGS or f.id not in ids]
    elif (readable := [file for file in visible if file.ending in endings]) and others:
        skipped = listed([file.path.name for file in others])
        log.info(f"Skipped in {root}, because of their file endings: {skipped}")
    if not readable:
        raise InputError(
            f"{root} contains no file that ends in {', '.join(endings)}. "
            "Name the files themselves, or set their format with `corpus load --format`."
        )
    return readable


def _records(file: InputFile, reader: DocumentReader | None) -> Iterable[LocatedRecord]:
    if not (reader := reader or detect_reader(file, all_readers())):
        raise file.unrecognised()
    if file.folder is None:
        return reader.read(file)
    records = list(reader.read(file))
    if len(records) == 1 and not set(file.fields.id_names) & set(records[0][1]):
        return [(records[0][0], {**records[0][1], "id": file.id})]
    return records


def _with_distinct_ids(files: list[InputFile], reader: DocumentReader | None) -> list[InputFile]:
    """If several files would give their documents the same id, use their full relative paths."""

    def uses_file_id(file: InputFile) -> bool:
        first = next(iter(_records(file, reader)), None)
        return first is not None and first[1].get("id") is file.id

    by_id: defaultdict[str, dict[str, InputFile]] = defaultdict(dict)
    for file in files:
        by_id[file.id][os.path.abspath(file.path)] = file  # noqa: PTH100
    longer: dict[InputFile, str] = {}
    for group in (group for group in by_id.values() if len(group) > 1):
        if len(clashing := [path for path in group if uses_file_id(group[path])]) > 1:
            named = (group[path].folder or group[path].path.parent for path in clashing)
            common = os.path.commonpath(list(map(os.path.abspath, named)))
            longer |= {group[path]: Path(path).relative_to(common).as_posix() for path in clashing}
    return [replace(file, id=longer[file]) if file in longer else file for file in files]
