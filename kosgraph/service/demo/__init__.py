"""A small model-written vocabulary and corpus in four languages, and a tour of them."""

from collections.abc import Callable
from functools import partial
from importlib.resources import as_file, files

from kosgraph.errors import InputError
from kosgraph.graph.catalog import Kind
from kosgraph.graph.transaction import Transaction
from kosgraph.service.api.connection import Connection

NAME = "demo"
SPACES = {"demo-en": "en", "demo-de": "de"}

_DIMENSIONS = 24
# A load that is cut off leaves a part that is the demo's, though it is not marked so yet.
_NOTE_LOADING = "MATCH (k:Kosgraph) SET k.demo = $part"
_LOADING = "MATCH (k:Kosgraph) RETURN k.demo"


def load_demo(kg: Connection) -> None:
    """Load whatever part of the demo is missing. What is there stays as the user left it."""
    corpus = kg.corpus(NAME)
    with as_file(files(__name__) / "vocabulary.ttl") as file:
        _once(kg, "Vocabulary", NAME, partial(kg.vocabulary(NAME).load, file))
    with as_file(files(__name__) / "documents.jsonl") as file:
        _once(kg, "Corpus", NAME, partial(corpus.load, file))
    for space, lang in SPACES.items():
        _once(
            kg,
            "Space",
            space,
            partial(corpus.save_space, space, _DIMENSIONS, lang=lang, confirm=True),
        )
    corpus.index(vocab=NAME, space=list(SPACES))


def _once(kg: Connection, kind: Kind, name: str, load: Callable[[], object]) -> None:
    graph, part = kg.graph, f"{kind} {name}"
    entry = graph.probe().find(kind, name)

    def finish(tx: Transaction) -> None:
        tx.annotate(kind, name, {"demo": True})
        tx.run(_NOTE_LOADING, part=None)

    if entry is None or graph.read(_LOADING)[0][0] == part:
        graph.write(lambda tx: tx.run(_NOTE_LOADING, part=part))
        load()
        graph.write(finish)
    elif not entry.properties.get("demo"):
        raise InputError(
            f"The {kind.lower()} {name} is not the demo's, so it was left alone. "
            "Drop it, or run the demo with another KOSGRAPH_HOME."
        )
