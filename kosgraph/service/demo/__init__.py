"""A small model-written vocabulary, dictionary and corpus in four languages, and a tour of them."""

from functools import partial
from importlib.resources import as_file, files

from kosgraph.service.api.connection import Connection
from kosgraph.store.demo_marks import load_once

NAME = "demo"
SPACES = {"demo-en": "en", "demo-de": "de"}

_DIMENSIONS = 24


def load_demo(kg: Connection) -> None:
    """Load whatever part of the demo is missing. What is there stays as the user left it."""
    corpus = kg.corpus(NAME)
    with as_file(files(__name__) / "vocabulary.ttl") as file:
        load_once(kg.graph, "Vocabulary", NAME, partial(kg.vocabulary(NAME).load, file))
    with as_file(files(__name__) / "dictionary.tsv") as file:
        load_once(kg.graph, "Dictionary", NAME, partial(kg.dictionary(NAME).load, file))
    with as_file(files(__name__) / "documents.jsonl") as file:
        load_once(kg.graph, "Corpus", NAME, partial(corpus.load, file))
    for space, lang in SPACES.items():
        load_once(
            kg.graph,
            "Space",
            space,
            partial(corpus.save_space, space, _DIMENSIONS, lang=lang, confirm=True),
        )
    corpus.index(vocab=NAME, space=list(SPACES), dictionary=NAME)
