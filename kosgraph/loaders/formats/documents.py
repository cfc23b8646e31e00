"""Read documents from JSON Lines, JSON, tables, Annif's formats, text files and folders."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, cast

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.fields import Fields, is_uri_list
from kosgraph.loaders.formats.files import FilePath, lines, plain_name, read_text
from kosgraph.loaders.formats.tables import DelimitedFile, find_table, first_cells
from kosgraph.progress import log
from kosgraph.store.documents import Document
from kosgraph.text.words import column_name

Source: TypeAlias = Document | Mapping[str, Any] | str
# Where a record stands, for messages, and the record.
_Located: TypeAlias = tuple[str, Mapping[str, Any]]

TEXT_ENDINGS = (".txt", ".text", ".md")
_JSON_ENDINGS = (".json", ".jsonl", ".ndjson")
_SUBJECT_ENDINGS = (".tsv", ".key")
_LINES_TO_RECOGNISE = 30


class _InputFile(NamedTuple):
    """`id` is the id of its document, if the file holds one document and gives it no id."""

    path: Path
    id: str
    folder: Path | None = None  # the named folder in which it was found


def read_documents(
    paths: Iterable[FilePath], fields: Fields | None = None, encoding: str | None = None
) -> Iterator[Document]:
    """The documents of all the files in order, empty and repeated ones too."""
    fields = fields or Fields()
    files = [file for path in map(Path, paths) for file in _files(path)]
    for file in _with_distinct_ids(files, fields, encoding):
        yield from _validated(_records(file, fields, encoding), fields)


def fingerprint(paths: Iterable[FilePath]) -> str:
    """The same for two readings only if `read_documents` would find the same files and bytes."""
    hashed = hashlib.blake2b()
    for path in map(Path, paths):
        beside = (path.parent / f"{plain_name(path).stem}{ending}" for ending in _SUBJECT_ENDINGS)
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
    return _validated(_with_text_field(numbered, fields, "The input"), fields)


def rows_of(sources: Any) -> Iterable[Source]:
    """The rows of a pandas, Polars or Arrow table, which would iterate over its columns."""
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


def _validated(records: Iterable[_Located], fields: Fields) -> Iterator[Document]:
    for place, record in records:
        try:
            yield fields.document(record)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _file(path: Path, id_: str, fields: Fields, encoding: str | None) -> Iterable[_Located]:
    top = list(islice(filter(str.strip, lines(path, encoding)), _LINES_TO_RECOGNISE))
    ending = plain_name(path).suffix.lower()
    if not top:
        raise InputError(f"{path} is empty.")
    if ending in _JSON_ENDINGS or top[0].lstrip().startswith(('{"', '[{"')):
        return _with_text_field(_json(path, encoding, top[0]), fields, str(path))
    # Prose can have a line that reads "title", so a text file needs two columns to be a table.
    least = 2 if ending in TEXT_ENDINGS else 1
    table = find_table(path, encoding, lambda names: _is_header(names, fields, least))
    # Among Annif's rows, a text such as "Title" is no header.
    if table and not any(map(_is_annif_row, islice(lines(path, encoding), table.header_line))):
        return ((f"{path}, line {line}", record) for line, record in table.records())
    if not fields.text and any(map(_is_annif_row, top)):
        return _annif_tsv(path, encoding)
    if ending in TEXT_ENDINGS and not fields.text:
        return [_text_file(path, id_, encoding)]
    raise _no_text(str(path), first_cells(path, encoding), fields)


def _is_header(names: list[str], fields: Fields, least_columns: int) -> bool:
    return len(names) >= least_columns and fields.fit(names)


def _is_annif_row(line: str) -> bool:
    return any(is_uri_list(cell.strip('"\n')) for cell in line.split("\t")[1:2])


def _no_text(source: str, names: list[str], fields: Fields) -> InputError:
    missing = sorted(fields.required - set(map(column_name, names))) or ["text"]
    return InputError(
        f"{source} has no field {listed([repr(name) for name in missing])}, "
        f"only {listed([repr(name) for name in names], 12)}. {fields.remedy}"
    )


def _with_text_field(
    records: Iterable[_Located], fields: Fields, source: str
) -> Iterator[_Located]:
    """Objects have no header, so only their end shows that none had the fields that we need."""
    seen: set[str] = set()
    for place, record in records:
        seen.update(record)
        yield place, record
    names = {column_name(str(name)) for name in seen}
    if seen and not fields.fit(names) and (fields.required or "metadata" not in names):
        raise _no_text(source, sorted(map(str, seen)), fields)


def _json(path: Path, encoding: str | None, first_line: str) -> Iterator[_Located]:
    one_value = plain_name(path).suffix.lower() != ".jsonl" or first_line.strip()[0] == "["
    if one_value and first_line.rstrip()[-1] != "}":
        yield from _objects(read_text(path, encoding), path, 1)
        return
    for number, line in enumerate(lines(path, encoding), 1):
        if not line.isspace() and line:
            yield from _objects(line.rstrip(), path, number)


def _objects(text: str, path: Path, line: int) -> list[_Located]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        raise InputError(f"{path}, line {line}: not valid JSON ({error.msg}). Mend it.") from None
    except (RecursionError, ValueError):
        raise InputError(
            f"{path}, line {line}: the JSON nests too deep or a number is too long."
        ) from None
    if isinstance(value, dict):
        return [(f"{path}, line {line}", value)]
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [(f"{path}, object {number}", item) for number, item in enumerate(value, 1)]
    raise InputError(f'{path}, line {line}: expected an object such as {{"text": "…"}}.')


def _annif_tsv(path: Path, encoding: str | None) -> Iterator[_Located]:
    for line, (text, *cells) in DelimitedFile(path, encoding, "\t", []).rows():
        subjects = [*cells[:1], *filter(is_uri_list, cells[1:])]  # the others are remarks
        yield f"{path}, line {line}", {"text": text, "subjects": " ".join(subjects)}


def _files(path: Path) -> Iterator[_InputFile]:
    if not path.is_dir():
        yield _InputFile(path, plain_name(path).stem)
        return
    visible = sorted(
        file
        for file in path.rglob("*")
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    )
    endings = {file: plain_name(file).suffix.lower() for file in visible}
    readable = [file for file in visible if endings[file] in (*TEXT_ENDINGS, *_JSON_ENDINGS)]
    if not readable:
        raise InputError(f"{path} holds no .txt, .md or .json file. Name the files themselves.")
    for file in readable:
        yield _InputFile(file, plain_name(file).relative_to(path).with_suffix("").as_posix(), path)
    known = (*TEXT_ENDINGS, *_JSON_ENDINGS, *_SUBJECT_ENDINGS)
    if others := [file.name for file in visible if endings[file] not in known]:
        log.info(f"Passed over in {path}, as neither text nor JSON: {listed(others)}")


def _with_distinct_ids(
    files: list[_InputFile], fields: Fields, encoding: str | None
) -> list[_InputFile]:
    """Files that would give their documents the same id use their paths, with the endings."""

    def gives_its_id(file: _InputFile) -> bool:
        first = next(iter(_records(file, fields, encoding)), None)
        return first is not None and first[1].get("id") is file.id

    namesakes: defaultdict[str, dict[str, _InputFile]] = defaultdict(dict)
    for file in files:
        namesakes[file.id][os.path.abspath(file.path)] = file  # noqa: PTH100
    longer: dict[_InputFile, str] = {}
    for group in (group for group in namesakes.values() if len(group) > 1):
        if len(clashing := [path for path in group if gives_its_id(group[path])]) > 1:
            named = (group[path].folder or group[path].path.parent for path in clashing)
            common = os.path.commonpath(list(map(os.path.abspath, named)))
            longer |= {group[path]: Path(path).relative_to(common).as_posix() for path in clashing}
    return [file._replace(id=longer.get(file, file.id)) for file in files]


def _records(file: _InputFile, fields: Fields, encoding: str | None) -> Iterable[_Located]:
    if file.folder is None:
        return _file(file.path, file.id, fields, encoding)
    if plain_name(file.path).suffix.lower() in TEXT_ENDINGS:
        return [_text_file(file.path, file.id, encoding)]
    records = list(_file(file.path, file.id, fields, encoding))
    if len(records) == 1 and not set(fields.id_names) & set(records[0][1]):
        return [(records[0][0], {**records[0][1], "id": file.id})]
    return records


def _text_file(path: Path, id_: str, encoding: str | None) -> _Located:
    """A text, with the subjects that Annif keeps beside it: URIs in X.tsv, or labels in X.key."""
    record: dict[str, Any] = {"id": id_, "text": read_text(path, encoding)}
    for ending in _SUBJECT_ENDINGS:
        if (beside := plain_name(path).with_suffix(ending)).is_file():
            record["subjects"] = [line.split("\t")[0] for line in lines(beside, encoding)]
            break
    return str(path), record
