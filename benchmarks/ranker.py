"""`python -m benchmarks.ranker` trains the ranker of subject suggestions and writes its weights.

The ranker sees no word and no concept, only how strong each kind of signal is. It learns what
those strengths mean from many collections cut out of the public data: large and small, with
many concepts and few, in three languages, with and without documents to learn from.
None of the texts that docs/subjects.md tests on is among them.
"""

import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.__main__ import DATA
from kosgraph.arrays import batches, sparse
from kosgraph.loaders.formats.files import lines
from kosgraph.ontology.thesaurus import PREFERRED, Texts, Thesaurus
from kosgraph.queries.subjects.index import Bags, build_index
from kosgraph.queries.subjects.indexer import Indexer, better_language, label_bags
from kosgraph.queries.subjects.network import WEIGHTS, untrained
from kosgraph.queries.translation.corpus_translator import CorpusTranslator
from kosgraph.queries.translation.learning import learn
from kosgraph.queries.translation.lexicon import Lexicon
from kosgraph.text.stems import stems
from kosgraph.text.words import words

LANGUAGES = "en", "fi", "sv"
TITLES_KEPT_FOR_TESTING = 5000  # the last ones in Finnish and in Swedish
UNITS, STEPS, RATE = 64, 60_000, 0.006

chance = random.Random(0)


@dataclass(frozen=True)
class Text:
    text: str
    lang: str
    subjects: frozenset[str]


@dataclass(frozen=True)
class Exercise:
    """Suggest subjects for `asked`, which are in one language, after learning from `known`."""

    name: str
    labels: dict[str, dict[str, str]]  # by URI and language
    known: Sequence[Text]
    asked: Sequence[Text]


def table(name: str) -> list[list[str]]:
    return [line.rstrip("\n").split("\t") for line in lines(DATA / "subjects" / name)]


def within(texts: Sequence[Text], uris: set[str]) -> list[Text]:
    """The texts that have any of these subjects, without their others, in a random order."""
    kept = [replace(one, subjects=one.subjects & uris) for one in texts if one.subjects & uris]
    return chance.sample(kept, len(kept))


def lengthened(texts: Sequence[Text], count: int) -> list[Text]:
    """Stand-ins for abstracts: a title and then others, of which a third share a subject."""
    about = defaultdict(list)
    for one in texts:
        for uri in one.subjects:
            about[uri].append(one)

    def sentence(title: Text) -> str:
        kin = about[chance.choice(sorted(title.subjects))]
        return chance.choice(kin if chance.random() < 1 / 3 else texts).text

    return [
        replace(one, text=". ".join([one.text, *{sentence(one): 0 for _ in range(sentences)}]))
        for one in texts[:count]
        for sentences in [chance.choice([3, 8, 20, 50])]
    ]


def library_exercises() -> Iterator[Exercise]:
    labels = defaultdict(dict)
    for lang in LANGUAGES:
        for uri, label, *_ in table(f"yso/yso-2017-{lang}.tsv.gz"):
            labels[uri][lang] = label
    rows = {
        lang: table(f"yso/titles-{lang}-20k.tsv.gz")[:-TITLES_KEPT_FOR_TESTING]
        for lang in ("fi", "sv")
    }
    titles = {
        lang: within([Text(row[0], lang, frozenset(row[1].split())) for row in found], set(labels))
        for lang, found in (rows | {"en": table("yso/titles-en-train.tsv.gz")}).items()
    }
    english = titles["en"]
    for part in range(2):
        start, stop = 16_000 * part, 16_000 * (part + 1)
        known, asked = english[:start] + english[stop:], english[start:stop]
        yield Exercise("en, all", labels, known, asked + lengthened(asked, 200))
    for lang in LANGUAGES:
        asked = titles[lang][:2000]
        for size in 0, 1000, 13_000:
            known = titles[lang][2000 : 2000 + size]
            yield Exercise(f"{lang}, {size}", labels, known, asked + lengthened(asked, 100))
    for lang in "fi", "sv":
        yield Exercise(f"{lang} from en", labels, english[:80_000], titles[lang][:1500])
    for _ in range(90):
        yield special_field(labels, titles)


def special_field(labels: dict[str, dict[str, str]], titles: dict[str, list[Text]]) -> Exercise:
    """A small vocabulary, of the subjects that are assigned together with some subject."""
    lang = chance.choice(LANGUAGES)
    wanted, field = chance.choice([20, 50, 130, 400, 1500]), set()
    while len(field) < wanted:
        seed = chance.choice(sorted(field or chance.choice(titles[lang]).subjects))
        around = {
            uri for one in titles[lang][:15_000] if seed in one.subjects for uri in one.subjects
        }
        new = sorted(around - field) or sorted(chance.choice(titles[lang]).subjects)
        field.update(chance.sample(new, min(len(new), wanted // 5)))
    own = within(titles[lang], field)
    held = min(len(own) // 3, 250)
    asked, known = own[:held], own[held:]
    others = [other for other in LANGUAGES if other != lang]
    kind = chance.choice(["one language"] * 4 + ["mixed", "foreign"])
    if kind == "foreign":
        known = within(titles[chance.choice(others)], field)
    elif kind == "mixed":
        known = known[:2000] + [
            one for other in others for one in within(titles[other], field)[:2000]
        ]
        chance.shuffle(known)
    size = chance.choice([0, 15, 60, 400, 3000, 10_000, 10_000])
    few = {uri: labels[uri] for uri in sorted(field)}
    return Exercise(f"field, {kind}, {size}", few, known[:size], asked + lengthened(asked, 50))


def archaeology_exercises() -> Iterator[Exercise]:
    """A real special field. Every tenth title, and the full texts, are kept for testing."""
    labels = {row[0]: {"fi": row[1]} for row in table("archaeology/subjects.tsv")}
    rows = [row for at, row in enumerate(table("archaeology/documents.tsv.gz")) if at % 10 != 9]
    for _ in range(2):
        titles = within(
            [Text(row[0], "fi", frozenset(row[1].split())) for row in rows], set(labels)
        )
        for asked in batches(titles, len(titles) // 8 + 1):
            held = set(asked)
            known = [one for one in titles if one not in held]
            yield Exercise("archaeology", labels, known, asked + lengthened(asked, 60))


def news_exercises() -> Iterator[Exercise]:
    """Real long texts, with about one subject each and labels that are mere codes."""
    records = map(json.loads, lines(DATA / "corpora" / "reuters-21578.jsonl.gz"))
    news = [Text(f"{r['title']}\n{r['text']}", "en", frozenset(r["topics"])) for r in records]
    labels = {topic: {"en": topic} for one in news for topic in one.subjects}
    for size in 0, 60, 600, 3000, 10_000:
        news = within(news, set(labels))
        yield Exercise(f"news, {size}", labels, news[600 : 600 + size], news[:600])


def thesaurus_of(labels: dict[str, dict[str, str]]) -> Thesaurus:
    uris = sorted(labels)
    rows = [(at, text, lang) for at, uri in enumerate(uris) for lang, text in labels[uri].items()]
    concepts, texts, languages = map(list, zip(*rows, strict=True))
    named = Texts(np.array(concepts), texts, languages, [PREFERRED] * len(rows))
    no_notes, no_links = Texts(np.empty(0, int), [], [], []), sparse([], [], (len(uris), len(uris)))
    live, usable = np.zeros(len(uris), bool), np.zeros(len(rows), bool)
    links = [no_links] * 3
    return Thesaurus("", "", uris, [None] * len(uris), live, named, usable, no_notes, *links, [])


def examples(exercise: Exercise) -> tuple[np.ndarray, np.ndarray]:
    """Each asked text's candidates: their features, and whether they are its subjects."""
    thesaurus, known, lang = thesaurus_of(exercise.labels), exercise.known, exercise.asked[0].lang

    def matrix(rows: list[list[int]]):
        owners = np.arange(len(rows)).repeat([len(row) for row in rows])
        return sparse(owners, [at for row in rows for at in row], (len(rows), len(thesaurus)))

    def mentioned(one: Text) -> list[int]:
        cut = words(one.text)
        return list(thesaurus.matcher(one.lang).count(one.text, cut, stems(cut, one.lang)))

    subjects = matrix([list(map(thesaurus.index, one.subjects)) for one in known])
    documents = Bags.of([one.text for one in known], [one.lang for one in known], subjects)
    other, native = better_language(Counter(one.lang for one in known), lang)
    labels = label_bags(thesaurus, [lang, other] if other else [lang])
    index = build_index(documents, matrix(list(map(mentioned, known))), labels, lang)
    bridge = other and CorpusTranslator.of(
        learn([thesaurus], lang, other), Lexicon.of(documents.words, other)
    )
    indexer = Indexer(thesaurus, lang, index, bridge, native)
    features, candidates = [], []
    for some in indexer.batches([one.text for one in exercise.asked]):
        signals = indexer.examine(some)[1]
        features.append(signals.features.astype(np.float16))
        candidates += signals.candidates.tolist()
    truth = [
        [thesaurus.uris[concept] in one.subjects for concept in row]
        for one, row in zip(exercise.asked, candidates, strict=True)
    ]
    return np.concatenate(features), np.array(truth)


def train(found: list[tuple[np.ndarray, np.ndarray]]) -> None:
    features = np.concatenate([part.reshape(-1, part.shape[2]) for part, _ in found])
    truth = np.concatenate([part.ravel() for _, part in found])
    network = untrained(features[::37].astype(np.float32), UNITS).trained(
        features, truth, STEPS, RATE
    )
    parts = (
        f'"{name}": {json.dumps(weights.astype(float).round(4).tolist())}'
        for name, weights in vars(network).items()
    )
    WEIGHTS.write_text("{\n" + ",\n".join(parts) + "\n}\n")


if __name__ == "__main__":
    collected = []
    for exercise in (*library_exercises(), *archaeology_exercises(), *news_exercises()):
        print(f"{exercise.name}: {len(exercise.asked):,} texts", flush=True)
        collected.append(examples(exercise))
    train(collected)
