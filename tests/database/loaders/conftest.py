import itertools

import pytest

from kosgraph.ontology import rdf

PREFIXES = "@prefix : <http://example.org/> . " + "".join(
    f"@prefix {p}: <{n}> . " for p, n in rdf.PREFIXES.items()
)


@pytest.fixture
def file(tmp_path):
    """Saves Turtle, with the usual prefixes, in a new file."""
    numbers = itertools.count()

    def file(turtle):
        path = tmp_path / f"v{next(numbers)}.ttl"
        path.write_text(PREFIXES + turtle, encoding="utf-8")
        return path

    return file
