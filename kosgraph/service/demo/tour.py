"""Each main capability on the demo's data, in a line or two beside the command that gives it."""

from collections.abc import Iterable, Iterator

from kosgraph.blocks import Block, Marked
from kosgraph.records import Record
from kosgraph.service.api.connection import Connection
from kosgraph.service.demo import NAME, load_demo

_QUESTION = "أسعار الذهب"
_TEXT = "No rain since spring, and the wheat is dying in the fields"
_LIST = ("wheat", "harvest", "drought", "copper")
_CYPHER = "MATCH (:Concept {vocab: 'demo', name: 'drought'})<-[:ABOUT]-(d) RETURN d.title"
_NEXT = (
    "kosgraph serve",
    "kosgraph vocab tree demo",
    "kosgraph vocab audit demo --corpus demo",
    "kosgraph --help",
)


class TourStep(Record):
    title: str
    command: str
    lines: tuple[str, ...]


class Tour(Record):
    concepts: int
    documents: int
    steps: tuple[TourStep, ...]
    try_next: tuple[str, ...]

    def blocks(self) -> Iterable[Block]:
        yield (
            f"The demo has {self.concepts} concepts and {self.documents} documents in English, "
            "Arabic, Spanish and German, all model-written."
        )
        for step in self.steps:
            yield _heading(step.title)
            yield "\n".join((f"  $ {step.command}", *(f"  {line}" for line in step.lines)))
        yield _heading("Try next")
        yield "\n".join(f"  $ {command}" for command in self.try_next)


def tour(kg: Connection) -> Tour:
    load_demo(kg)
    sizes = kg.vocabulary(NAME).summary().concepts, kg.corpus(NAME).show().documents
    return Tour(*sizes, tuple(_steps(kg)), _NEXT)


def _steps(kg: Connection) -> Iterator[TourStep]:
    corpus, in_corpus = kg.corpus(NAME), f"--corpus {NAME}"

    hits = corpus.search(_QUESTION, doc_lang="en", k=1)
    yield TourStep(
        "Search across languages, with evidence",
        f'kosgraph search "{_QUESTION}" {in_corpus} --doc-lang en',
        tuple(f"{hit.title}: {', '.join(map(str, hit.evidence.words))}" for hit in hits),
    )
    subjects = kg.suggester(NAME, NAME).suggest(_TEXT, lang="en", k=4)
    yield TourStep(
        "Suggest subjects",
        f'kosgraph suggest "{_TEXT}" --vocab {NAME} {in_corpus}',
        (", ".join(f"{one.label} {one.score:.2f}" for one in subjects),),
    )
    both = corpus.measure(f"{NAME}:drought", f"{NAME}:harvest")
    yield TourStep(
        "Measure two terms or concepts",
        f"kosgraph measure {NAME}:drought {NAME}:harvest {in_corpus}",
        (
            f"{both.shared} of the {both.size_a} documents on drought are on the harvest too: "
            f"semantic index {both.index_a:.2f}, q {both.q}",
        ),
    )
    nearest = corpus.nearest("malaria", k=4, lang="en")
    yield TourStep(
        "Find the nearest terms",
        f"kosgraph nearest malaria {in_corpus} --lang en",
        (", ".join(f"{one.label} {one.score:.2f}" for one in nearest),),
    )
    group = corpus.cohesion(_LIST)
    yield TourStep(
        "See how well a list holds together",
        f"kosgraph cohesion {' '.join(_LIST)} {in_corpus}",
        (f"SSA {group.ssa:.2f}, SSV {group.ssv:.2f}; {group.least_fitting} fits least",),
    )
    angles = kg.space("demo-en").angles("barns and flour", vocab=NAME, k=4)
    yield TourStep(
        "Place a text by its angles to concepts",
        f'kosgraph angles "barns and flour" --vocab {NAME} --space demo-en',
        (", ".join(f"{one.label} {one.degrees:.0f}°" for one in angles),),
    )
    titles = sorted(row["d.title"] for row in kg.cypher(_CYPHER).rows)
    yield TourStep(
        "Ask the graph itself", f'kosgraph cypher "{_CYPHER}"', (f"{'; '.join(titles[:3])}; …",)
    )


def _heading(title: str) -> Marked:
    return Marked(f"\n{title}", [(1, len(title) + 1)])
