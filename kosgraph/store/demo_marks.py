"""Record which entries belong to the demo, so that it never changes a user's own."""

from collections.abc import Callable

from kosgraph.errors import InputError
from kosgraph.graph.catalog import Kind
from kosgraph.graph.connection import Graph
from kosgraph.graph.transaction import Transaction

# An interrupted load leaves an entry that belongs to the demo but is not marked yet.
_NOTE_LOADING = "MATCH (k:Kosgraph) SET k.demo = $part"
_LOADING = "MATCH (k:Kosgraph) RETURN k.demo"


def load_once(graph: Graph, kind: Kind, name: str, load: Callable[[], object]) -> None:
    part = f"{kind} {name}"
    entry = graph.probe().find(kind, name)

    def finish(tx: Transaction) -> None:
        tx.annotate(kind, name, {"demo": True})
        tx.run(_NOTE_LOADING, part=None)

    if entry is None or graph.read(_LOADING)[0][0] == part:
        graph.execute(_NOTE_LOADING, part=part)
        load()
        graph.write(finish)
    elif not entry.properties.get("demo"):
        raise InputError(
            f"The {kind.lower()} {name} does not belong to the demo, so it was not changed. "
            "Drop it, or run the demo with another KOSGRAPH_HOME."
        )
