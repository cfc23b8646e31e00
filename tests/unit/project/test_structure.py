"""Rules for the package's layout that import-linter cannot state."""

import ast
import re
from collections import Counter
from pathlib import Path

import kosgraph

PACKAGE = Path(kosgraph.__file__).parent
MODULES = {
    path.relative_to(PACKAGE): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")
}
CYPHER = re.compile(r"\b(MATCH|MERGE|CREATE) \(|\bUNWIND |\bRETURN ")


def nodes(tree, kind):
    return (node for node in ast.walk(tree) if isinstance(node, kind))


def test_no_two_classes_share_a_name():
    classes = (one for tree in MODULES.values() for one in nodes(tree, ast.ClassDef))
    names = Counter(one.name.lstrip("_") for one in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_cypher_is_only_in_the_layers_that_talk_to_neo4j():
    with_cypher = {
        path
        for path, tree in MODULES.items()
        if any(CYPHER.search(str(one.value)) for one in nodes(tree, ast.Constant))
    }
    allowed = {"graph", "store", "loaders", "indexing"}
    outside = {
        path for path in with_cypher if path.parts[0] not in allowed or "formats" in path.parts
    }
    # These show users a query of their own, as an example.
    assert outside <= {Path("service/demo/tour.py"), Path("service/api/connection.py")}
    assert {path.parts[0] for path in with_cypher} >= allowed
