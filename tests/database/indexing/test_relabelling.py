"""An update looks at only some documents, and ends as if it had looked at all."""

import random

import pytest

from kosgraph.indexing import mentions

LABELS = [
    "gold",
    "gold standard",
    "Mercury (planet)",
    "Mercury (metal)",
    "fertility",
    "fertilizers",
    "WHO",
    "bank of england",
    "黄金",
]
TEXTS = [
    "The gold standard",
    "golden banks",
    "Mercury rises",
    "mercury (metal) and a planet",
    "a fertilizer",
    "WHO said who",
    "the Bank of England",
    "price of 黄金价格",
]


def version(folder, labels):
    rows = (f"urn:c:{number},{label}" for number, label in labels)
    (folder / "v.csv").write_text("\n".join(["uri,label_en", "urn:stays,nothing", *rows]), "utf-8")
    return folder / "v.csv"


@pytest.fixture
def corpus(kg, name, tmp_path):
    kg.vocabulary(name).load(version(tmp_path, enumerate(LABELS)))
    waiting = {"text": "elsewhere", "subjects": ["urn:c:11"]}
    kg.corpus(name).add([*TEXTS, waiting], lang="en", vocab=name)
    return kg.corpus(name)


def test_a_full_renewal_finds_nothing_left_to_do(kg, name, corpus, tmp_path):
    draw = random.Random(0)
    for _ in range(12):
        labels = zip(draw.sample(range(12), 6), draw.sample(LABELS, 6), strict=True)
        kg.vocabulary(name).load(version(tmp_path, labels), confirm=True)
        assert corpus.index().reindexed == 0


def test_an_exclusion_reads_only_the_documents_with_its_word(kg, name, corpus, monkeypatch):
    read, analyse = [], mentions.analyse

    def spy(documents, thesauri):
        documents = list(documents)
        read.extend(text for _, text, _ in documents)
        return analyse(documents, thesauri)

    monkeypatch.setattr(mentions, "analyse", spy)
    kg.vocabulary(name).exclude("bank of england")
    assert sorted(read) == [TEXTS[6]]
    assert kg.vocabulary(name).show("bank of england").mentioned_in == 0
