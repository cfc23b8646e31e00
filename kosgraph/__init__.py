"""Terms, documents and controlled vocabularies in one Neo4j graph.

Example:
    with kosgraph.connect() as kg:
        print(kg.corpus("demo").search("أسعار الذهب", lang="ar"))
"""

import lazy_loader

# __init__.pyi lists the public names. Each is imported on first use, so that `kosgraph --help`
# waits for neither numpy nor the driver.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
