"""JSON Lines, a JSON array of objects, or one JSON object."""

import json
from collections.abc import Iterator
from pathlib import Path

from kosgraph.errors import InputError
from kosgraph.loaders.formats.fields import LocatedRecord
from kosgraph.loaders.formats.files import lines, read_text
from kosgraph.loaders.formats.readers.base import DocumentReader, FormatMatch, InputFile

_ENDINGS = (".json", ".jsonl", ".ndjson")


def _recognise(file: InputFile) -> FormatMatch:
    found = file.ending in _ENDINGS or file.first_lines()[0].lstrip().startswith(('{"', '[{"'))
    return FormatMatch.SIGNATURE if found else FormatMatch.NONE


def _read(file: InputFile) -> Iterator[LocatedRecord]:
    return file.fields.checked(_records(file), str(file.path))


def _records(file: InputFile) -> Iterator[LocatedRecord]:
    first_line = file.first_lines()[0].strip()
    if (file.ending != ".jsonl" or first_line[0] == "[") and first_line[-1] != "}":
        yield from _objects(read_text(file.path, file.encoding), file.path, 1)
        return
    for number, line in enumerate(lines(file.path, file.encoding), 1):
        if not line.isspace() and line:
            yield from _objects(line.rstrip(), file.path, number)


def _objects(text: str, path: Path, line: int) -> list[LocatedRecord]:
    place = f"{path}, line {line}"
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        raise InputError(f"{path}, line {line}: not valid JSON ({error.msg}). Fix it.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{place}: the JSON nests too deeply, or a number is too long.") from None
    if isinstance(value, dict):
        return [(place, value)]
    if isinstance(value, list) and all(isinstance(item, dict) for item in value):
        return [(f"{path}, object {number}", item) for number, item in enumerate(value, 1)]
    raise InputError(f'{place}: expected an object such as {{"text": "…"}}.')


READER = DocumentReader("json", _ENDINGS, _read, _recognise, plain_text=True)
