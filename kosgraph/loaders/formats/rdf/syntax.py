"""Detect an RDF file's syntax from its content, and check that it is safe to parse."""

import json
import re
from xml.parsers import expat

from pyoxigraph import RdfFormat

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, plain_name, read_bytes, read_text
from kosgraph.ontology.rdf import OWL

MAX_NESTING = 200
MAX_ENTITY_LENGTH = 2000

_HEAD_BYTES = 1 << 16
_XML = re.compile(r"<[?!]|<[\w.-]+(:[\w.-]+)?(\s+[\w:.-]+\s*=|\s*/>)|<[\w.-]+>\s*<[\w.-]+[\s>]")
_JSON = re.compile(r'\{\s*["}]|\[\s*(\{|\]\s*$)')
_DECLARED_ENCODING = re.compile(rb"""^<\?xml[^>]*?(\sencoding\s*=\s*["']([\w.-]+)["'])""")
_ENTITY = re.compile(r"&(?!(?:lt|gt|amp|apos|quot);)([^#;\s][^;\s]*);")
_MARKUP = str.maketrans({"<": "&lt;", ">": "&gt;", '"': "&quot;"})
_CONVERT = "Save it as RDF/XML or Turtle, with Protégé or `robot convert`."
_FOREIGN = (
    (r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)\b", "an HTML page"),
    (r"(?m)(![^\n]*\s+)*(format-version:|\[Term\]\s*$)", "in OBO format"),
    (r"(Prefix|Ontology)\s*\(", "in OWL functional syntax"),
    (r"(Prefix|Ontology):\s", "in OWL Manchester syntax"),
)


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


def syntaxes(path: FilePath, content: bytes) -> list[RdfFormat]:
    """The syntaxes to try. TriG includes Turtle and N-Triples."""
    head = content[:_HEAD_BYTES].decode(errors="replace").lstrip()
    for pattern, what in _FOREIGN:
        if re.match(pattern, head):
            advice = "Download the vocabulary's own file." if "HTML" in what else _CONVERT
            raise InputError(f"{path} is {what}, not RDF. {advice}")
    if _XML.match(head):
        return [RdfFormat.RDF_XML]
    if _JSON.match(head):
        return [RdfFormat.JSON_LD]
    if content.count(b"<<") > MAX_NESTING:
        _limit_quoted_triples(path, content)
    lines_first = plain_name(path).suffix.lower() in (".nq", ".nquads")
    return [RdfFormat.N_QUADS, RdfFormat.TRIG][:: 1 if lines_first else -1]


def safe_xml(path: FilePath, content: bytes) -> bytes:
    """The document with a new DOCTYPE, in which all entities are expanded and short.

    The RDF parser would expand entities without limit, and accept a truncated file.
    """
    entities: dict[str, str] = {}
    depth = root = 0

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

    def start(name: str, _: object) -> None:
        nonlocal depth, root
        if not depth:
            root = parser.CurrentByteIndex
            if name == f"{OWL} Ontology":
                raise InputError(f"{path} is OWL/XML, not RDF. {_CONVERT}")
        depth += 1
        if depth > MAX_NESTING:
            raise too_deep(path)

    def end(_: str) -> None:
        nonlocal depth
        depth -= 1

    content = content.lstrip()
    parser = expat.ParserCreate(namespace_separator=" ")
    parser.EntityDeclHandler = declare
    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise InputError(
            f"{path}, line {error.lineno}: {expat.ErrorString(error.code)}. Correct the XML, "
            "or download the file again."
        ) from None
    doctype = "".join(f'<!ENTITY {n} "{text.translate(_MARKUP)}">' for n, text in entities.items())
    # XML reads every line end as a newline; the RDF parser does not.
    return f"<!DOCTYPE RDF [{doctype}]>".encode() + content[root:].replace(b"\r\n", b"\n")


def _limit_quoted_triples(path: FilePath, content: bytes) -> None:
    """Turtle's parser keeps its own stack, but a triple within a triple is freed recursively."""
    depth = 0
    for mark in re.finditer(rb'"(?:[^"\\\n]|\\.)*"|<<|>>', content):
        depth = max(depth + (mark[0] == b"<<") - (mark[0] == b">>"), 0)
        if depth > MAX_NESTING:
            raise too_deep(path)


def too_deep(path: FilePath) -> InputError:
    return InputError(f"{path} is nested over {MAX_NESTING} levels deep. Save it as N-Triples.")
