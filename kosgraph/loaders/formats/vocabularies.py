"""Read any number of vocabulary files and rdflib graphs as one set of triples."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

from kosgraph.arrays import several
from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath, plain_name
from kosgraph.loaders.formats.rdf.reader import read_graph, read_rdf
from kosgraph.loaders.formats.vocabulary_tables import deprecate_unnamed, read_table
from kosgraph.loaders.formats.xml_files import utf8_content
from kosgraph.ontology import rdf
from kosgraph.ontology.blank_nodes import name_blank_nodes
from kosgraph.ontology.rdf import OWL, RDFS, SKOS, Repair, Triples
from kosgraph.ontology.skos import Skos, interpret
from kosgraph.text.languages import language_tag

if TYPE_CHECKING:
    import rdflib

Source: TypeAlias = "FilePath | rdflib.Graph"

# Neo4j limits an index key to about 8 kB.
MAX_URI_LENGTH = 2000

_TABLES = (".csv", ".tsv", ".tab")
_RDF_START = re.compile(
    rb"(?i)\s*(#.*\s+)*(@prefix|@base|prefix\s|<\?xml|<rdf:|[{\[]|\S+\s+<\S+>\s)"
)
_LABEL_PROPERTIES = (SKOS + "prefLabel", SKOS + "altLabel", SKOS + "hiddenLabel", RDFS + "label")


class ReadOptions(TypedDict, total=False):
    """Options for reading vocabulary files.

    Attributes:
        lang: The language of labels and notes without a tag. `FILE@lang` sets it for one file.
        type: The RDF types whose instances are the concepts.
        label: More RDF properties that contain preferred labels.
        context: Local copies of the JSON-LD contexts that a file refers to by URL.
        encoding: The files' encoding, if it is not UTF-8 or UTF-16.
    """

    lang: str | None
    type: str | Sequence[str]
    label: str | Sequence[str]
    context: FilePath | Sequence[FilePath]
    encoding: str | None


def read_vocabulary(sources: Sequence[Source], **options: Unpack[ReadOptions]) -> Skos:
    """Read all sources as one vocabulary. `FILE@lang` sets the language of a file's labels."""
    if unknown := sorted(options.keys() - ReadOptions.__optional_keys__):
        valid = listed([*ReadOptions.__annotations__])
        raise TypeError(f"Unknown option {listed(unknown)}. The options are: {valid}.")
    if not sources:
        raise InputError("Name at least one vocabulary file.")
    lang, encoding = options.get("lang"), options.get("encoding")
    lang = lang and language_tag(lang)
    triples = Triples()
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            read_graph(source, triples)
            continue
        path, own_lang = file_and_language(source)
        content = utf8_content(path, encoding)
        suffix = plain_name(path).suffix.lower()
        if suffix in _TABLES or (suffix == ".txt" and not _RDF_START.match(content)):
            read_table(path, own_lang or lang or "", encoding, triples)
        else:
            known = {name: len(triples.pairs.get(name, ())) for name in _LABEL_PROPERTIES}
            read_rdf(path, content, triples, several(options.get("context", ())))
            if own_lang:
                _tag_labels(triples, known, own_lang)
        del content
    deprecate_unnamed(triples)
    name_blank_nodes(triples)
    triples.repairs += [Repair(rdf.IMPORT_IGNORED, *pair) for pair in triples.of([OWL + "imports"])]
    types, labels = several(options.get("type", ())), several(options.get("label", ()))
    vocabulary = Skos(triples, interpret(triples, lang, types, labels))
    if not vocabulary.concepts:
        raise _no_concepts(sources, triples)
    if len(longest := max(vocabulary.nodes, key=len)) > MAX_URI_LENGTH:
        raise InputError(f"{longest[:80]}… has over {MAX_URI_LENGTH:,} characters. Shorten it.")
    return vocabulary


def file_and_language(source: FilePath) -> tuple[Path, str]:
    name, at, lang = os.fspath(source).rpartition("@")
    if at and not Path(source).exists() and Path(name).is_file():
        return Path(name), language_tag(lang)
    return Path(source), ""


def _tag_labels(triples: Triples, known: dict[str, int], lang: str) -> None:
    for predicate, start in known.items():
        pairs = triples.pairs.get(predicate, [])
        pairs[start:] = [(s, f"{o}@{lang}" if o.endswith('"') else o) for s, o in pairs[start:]]


def _no_concepts(sources: Sequence[Source], triples: Triples) -> InputError:
    names = [one if isinstance(one, str | os.PathLike) else "the rdflib graph" for one in sources]
    types = sorted({rdf.local_name(kind) for _, kind in triples.of([rdf.TYPE])})
    advice = "Check that it is the right file."
    if imports := [url for _, url in triples.of([OWL + "imports"])]:
        advice = f"It imports {listed(imports)}. Download that file and load both together."
    elif types:
        advice = f"If the concepts have another type, give it with --type: {listed(types)}."
    return InputError(f"There is no SKOS concept and no class in {listed(names)}. {advice}")
