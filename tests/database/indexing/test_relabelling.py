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
    "irrigation",
    "child",
    "e-mail",
    "mail",
    "lead (metal)",
    "Latin",
    "Latin America",
]
PADDING = " and so on" * 10
TEXTS = [
    "The gold standard",
    "golden banks",
    "Mercury rises",
    "mercury (metal) and a planet",
    "a fertilizer",
    "WHO said who",
    "the Bank of England",
    "price of 黄金价格",
    "irri-\ngation",
    "chil-\ndren",
    "children",
    "an email",
    "an e-mail",
    "in Latin America",
    "lead and gold" + PADDING,
    "lead for children" + PADDING,
    "Mercury for irrigation" + PADDING,
]


def version(folder, labels, parents=()):
    parent = {number: f"urn:c:{other}" for number, other in parents}
    rows = (f"urn:c:{number},{label},{parent.get(number, '')}" for number, label in labels)
    lines = ["uri,label_en,broader", "urn:stays,nothing,", *rows]
    (folder / "v.csv").write_text("\n".join(lines), "utf-8")
    return folder / "v.csv"


@pytest.fixture
def corpus(kg, name, tmp_path):
    kg.vocabulary(name).load(version(tmp_path, enumerate(LABELS)))
    waiting = {"text": "elsewhere", "subjects": ["urn:c:16"]}
    kg.corpus(name).add([*TEXTS, waiting], lang="en", vocab=name)
    return kg.corpus(name)


def test_a_full_renewal_finds_nothing_left_to_do(kg, name, corpus, tmp_path):
    draw = random.Random(0)
    for _ in range(12):
        labels = zip(draw.sample(range(18), 9), draw.sample(LABELS, 9), strict=True)
        kg.vocabulary(name).load(version(tmp_path, labels), confirm=True)
        assert corpus.index().reindexed == 0


def test_new_links_alone_renew_the_mentions(kg, name, corpus, tmp_path):
    draw, counts = random.Random(0), set()
    for _ in range(8):
        parents = [(child, draw.randrange(child)) for child in range(1, len(LABELS))]
        kg.vocabulary(name).load(version(tmp_path, enumerate(LABELS), draw.sample(parents, 12)))
        assert corpus.index().reindexed == 0
        counts.add(corpus.show().mentions)
    assert len(counts) > 1


@pytest.mark.parametrize("label", ["irrigation", "child", "e-mail", "Latin America"])
def test_an_exclusion_finds_each_way_to_write_its_label(kg, name, corpus, label):
    kg.vocabulary(name).exclude(label)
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
