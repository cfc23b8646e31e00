"""The training collections of the subject ranker, cut from the public data."""

import hashlib
import json
import os
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from kosgraph.arrays import batches
from kosgraph.loaders.formats.files import lines

DATA = Path(os.environ.get("KOSGRAPH_TEST_DATA", Path(__file__).parents[3] / "shared" / "data"))
LANGUAGES = "en", "fi", "sv"
TITLES_KEPT_FOR_TESTING = 5000  # the last titles in Finnish and in Swedish
SEED = 0
# Every file that the trainer reads, relative to the data folder.
FILES = {
    **{f"yso {lang}": f"subjects/yso/yso-2017-{lang}.tsv.gz" for lang in LANGUAGES},
    "titles en": "subjects/yso/titles-en-train.tsv.gz",
    "titles fi": "subjects/yso/titles-fi-20k.tsv.gz",
    "titles sv": "subjects/yso/titles-sv-20k.tsv.gz",
    "archaeology vocabulary": "subjects/archaeology/subjects.tsv",
    "archaeology titles": "subjects/archaeology/documents.tsv.gz",
    "news": "corpora/reuters-21578.jsonl.gz",
}

generator = random.Random(SEED)


@dataclass(frozen=True)
class Text:
    text: str
    lang: str
    subjects: frozenset[str]


@dataclass(frozen=True)
class Collection:
    """A vocabulary, the `documents` to learn from, and `queries` in one language to rank for."""

    name: str
    labels: dict[str, dict[str, str]]  # by URI and language
    documents: Sequence[Text]
    queries: Sequence[Text]


def table(name: str) -> list[list[str]]:
    return [line.rstrip("\n").split("\t") for line in lines(DATA / FILES[name])]


def within(texts: Sequence[Text], uris: set[str]) -> list[Text]:
    """The texts that have any of these subjects, shuffled, with their other subjects removed."""
    kept = [replace(one, subjects=one.subjects & uris) for one in texts if one.subjects & uris]
    return generator.sample(kept, len(kept))


def lengthened(texts: Sequence[Text], count: int) -> list[Text]:
    """Artificial abstracts: a title followed by other titles, a third with a shared subject."""
    about = defaultdict(list)
    for one in texts:
        for uri in one.subjects:
            about[uri].append(one)

    def sentence(title: Text) -> str:
        related = about[generator.choice(sorted(title.subjects))]
        return generator.choice(related if generator.random() < 1 / 3 else texts).text

    return [
        replace(one, text=". ".join([one.text, *{sentence(one): 0 for _ in range(sentences)}]))
        for one in texts[:count]
        for sentences in [generator.choice([3, 8, 20, 50])]
    ]


def library_collections() -> Iterator[Collection]:
    labels = defaultdict(dict)
    for lang in LANGUAGES:
        for uri, label, *_ in table(f"yso {lang}"):
            labels[uri][lang] = label
    rows = {lang: table(f"titles {lang}")[:-TITLES_KEPT_FOR_TESTING] for lang in ("fi", "sv")}
    titles = {
        lang: within([Text(row[0], lang, frozenset(row[1].split())) for row in found], set(labels))
        for lang, found in (rows | {"en": table("titles en")}).items()
    }
    english = titles["en"]
    for part in range(2):
        start, stop = 16_000 * part, 16_000 * (part + 1)
        documents, queries = english[:start] + english[stop:], english[start:stop]
        yield Collection("en, all", labels, documents, queries + lengthened(queries, 200))
    for lang in LANGUAGES:
        queries = titles[lang][:2000]
        for size in 0, 1000, 13_000:
            documents = titles[lang][2000 : 2000 + size]
            yield Collection(
                f"{lang}, {size}", labels, documents, queries + lengthened(queries, 100)
            )
    for lang in "fi", "sv":
        yield Collection(f"{lang} from en", labels, english[:80_000], titles[lang][:1500])
    for _ in range(90):
        yield special_field(labels, titles)


def special_field(labels: dict[str, dict[str, str]], titles: dict[str, list[Text]]) -> Collection:
    """A small vocabulary of subjects that are assigned together, grown from one random subject."""
    lang = generator.choice(LANGUAGES)
    wanted, field = generator.choice([20, 50, 130, 400, 1500]), set()
    while len(field) < wanted:
        seed = generator.choice(sorted(field or generator.choice(titles[lang]).subjects))
        around = {
            uri for one in titles[lang][:15_000] if seed in one.subjects for uri in one.subjects
        }
        new = sorted(around - field) or sorted(generator.choice(titles[lang]).subjects)
        field.update(generator.sample(new, min(len(new), wanted // 5)))
    own = within(titles[lang], field)
    held_out = min(len(own) // 3, 250)
    queries, documents = own[:held_out], own[held_out:]
    others = [other for other in LANGUAGES if other != lang]
    kind = generator.choice(["one language"] * 4 + ["mixed", "foreign"])
    if kind == "foreign":
        documents = within(titles[generator.choice(others)], field)
    elif kind == "mixed":
        documents = documents[:2000] + [
            one for other in others for one in within(titles[other], field)[:2000]
        ]
        generator.shuffle(documents)
    size = generator.choice([0, 15, 60, 400, 3000, 10_000, 10_000])
    few = {uri: labels[uri] for uri in sorted(field)}
    return Collection(
        f"field, {kind}, {size}", few, documents[:size], queries + lengthened(queries, 50)
    )


def archaeology_collections() -> Iterator[Collection]:
    """A real special field. Every tenth title, and the full texts, are kept for testing."""
    labels = {row[0]: {"fi": row[1]} for row in table("archaeology vocabulary")}
    rows = [row for at, row in enumerate(table("archaeology titles")) if at % 10 != 9]
    for _ in range(2):
        titles = within(
            [Text(row[0], "fi", frozenset(row[1].split())) for row in rows], set(labels)
        )
        for queries in batches(titles, len(titles) // 8 + 1):
            held_out = set(queries)
            documents = [one for one in titles if one not in held_out]
            yield Collection("archaeology", labels, documents, queries + lengthened(queries, 60))


def news_collections() -> Iterator[Collection]:
    """Real long texts, with about one subject each and labels that are only codes."""
    records = map(json.loads, lines(DATA / FILES["news"]))
    news = [Text(f"{r['title']}\n{r['text']}", "en", frozenset(r["topics"])) for r in records]
    labels = {topic: {"en": topic} for one in news for topic in one.subjects}
    for size in 0, 60, 600, 3000, 10_000:
        news = within(news, set(labels))
        yield Collection(f"news, {size}", labels, news[600 : 600 + size], news[:600])


def all_collections() -> Iterator[Collection]:
    yield from library_collections()
    yield from archaeology_collections()
    yield from news_collections()


def checksums() -> dict[str, str]:
    """The SHA-256 of each file that the collections are cut from."""
    return {name: hashlib.sha256((DATA / name).read_bytes()).hexdigest() for name in FILES.values()}
