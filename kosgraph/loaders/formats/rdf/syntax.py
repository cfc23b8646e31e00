"""Detect an RDF file's syntax from its content, and check that it is safe to parse."""

import re
from xml.parsers import expat

from pyoxigraph import RdfFormat

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, plain_name
from kosgraph.loaders.formats.xml_files import MAX_NESTING, limit_entities, xml_errors
from kosgraph.ontology.rdf import OWL

_HEAD_BYTES = 1 << 16
_XML = re.compile(r"<[?!]|<[\w.-]+(:[\w.-]+)?(\s+[\w:.-]+\s*=|\s*/>)|<[\w.-]+>\s*<[\w.-]+[\s>]")
_JSON = re.compile(r'\{\s*["}]|\[\s*(\{|\]\s*$)')
_MARKUP = str.maketrans({"<": "&lt;", ">": "&gt;", '"': "&quot;"})
_CONVERT = "Save it as RDF/XML or Turtle, with Protégé or `robot convert`."
_FOREIGN = (
    (r"(?is)(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype\s+html|html|head|body)\b", "an HTML page"),
    (r"(?m)(![^\n]*\s+)*(format-version:|\[Term\]\s*$)", "in OBO format"),
    (r"(Prefix|Ontology)\s*\(", "in OWL functional syntax"),
    (r"(Prefix|Ontology):\s", "in OWL Manchester syntax"),
)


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
    depth = root = 0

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
    entities = limit_entities(parser, path)
    parser.StartElementHandler, parser.EndElementHandler = start, end
    with xml_errors(path):
        parser.Parse(content, True)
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
