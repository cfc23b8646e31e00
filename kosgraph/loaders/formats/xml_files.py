"""What all readers of XML share: its encodings, and the limits on entities and nesting."""

import json
import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, read_bytes, read_text
from kosgraph.progress import task

MAX_NESTING = 200
MAX_ENTITY_LENGTH = 2000

_CHUNK_BYTES = 1 << 20
_DECLARED_ENCODING = re.compile(rb"""^<\?xml[^>]*?(\sencoding\s*=\s*["']([\w.-]+)["'])""")
_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|apos|quot);)([^#;\s][^;\s]*);")


def utf8_content(path: FilePath, encoding: str | None) -> bytes:
    """A file's content in UTF-8 with no byte order mark, whatever it was saved in."""
    content = read_bytes(path)
    if declared := _DECLARED_ENCODING.match(content):
        encoding = encoding or declared[2].decode()
    if (encoding or json.detect_encoding(content)).lower() != "utf-8":
        content = read_text(path, encoding).encode()
        if declared := _DECLARED_ENCODING.match(content):
            content = content.replace(declared[1], b"", 1)
    return content


def limit_entities(parser: expat.XMLParserType, path: FilePath) -> dict[str, str]:
    """Make a parser refuse long and external entities. It adds the others to the result."""
    entities: dict[str, str] = {}

    def expanded(reference: re.Match[str]) -> str:
        if reference[1] not in entities:
            raise InputError(f"{path}: declare the XML entity {reference[1]} before it is used.")
        return entities[reference[1]]

    def declare(name: str, _: bool, value: str | None, *source: str | None) -> None:
        if value is None:
            raise InputError(
                f"{path} includes {source[1]} as an XML entity, which is not fetched. "
                "Put its content into the file."
            )
        entities[name] = _ENTITY.sub(expanded, value[: MAX_ENTITY_LENGTH + 1])
        if max(len(value), len(entities[name])) > MAX_ENTITY_LENGTH:
            raise InputError(
                f"{path}: the XML entity {name} expands to more than {MAX_ENTITY_LENGTH:,} "
                "characters. Replace the entity with its text."
            )

    parser.EntityDeclHandler = declare
    return entities


@contextmanager
def xml_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except expat.ExpatError as error:
        raise InputError(
            f"{path}, line {error.lineno}: {expat.ErrorString(error.code)}. Correct the XML, "
            "or download the file again."
        ) from None


def xml_records(path: FilePath, encoding: str | None, names: Container[str]) -> Iterator[Element]:
    """The outermost elements with these names, without building the whole tree.

    Tags lose their namespace prefixes. Attributes keep theirs, as in `xml:lang`.
    """
    builder, depth = TreeBuilder(), 0
    finished: list[Element] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal builder, depth
        name = name.rpartition(":")[2]
        if not depth:
            if name not in names:
                return
            builder = TreeBuilder()
            parser.CharacterDataHandler = builder.data
        depth += 1
        if depth > MAX_NESTING:
            raise InputError(f"{path} is nested over {MAX_NESTING} levels deep. Correct the XML.")
        builder.start(name, attributes)

    def end(name: str) -> None:
        nonlocal depth
        if depth:
            element = builder.end(name)
            depth -= 1
            if not depth:
                finished.append(element)
                parser.CharacterDataHandler = None

    content = utf8_content(path, encoding).lstrip()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    limit_entities(parser, path)
    with xml_errors(path), task(f"Reading {path}", len(content)) as advance:
        for at in range(0, len(content), _CHUNK_BYTES):
            chunk = content[at : at + _CHUNK_BYTES]
            parser.Parse(chunk, at + _CHUNK_BYTES >= len(content))
            yield from finished
            finished.clear()
            advance(len(chunk))
