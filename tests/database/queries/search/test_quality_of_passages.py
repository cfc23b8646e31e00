"""The figures of docs/search.md for passages."""

import json

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def three_thesauri(kg, data):
    files = {
        "quality-unesco": "unesco-2024.nt.gz",
        "quality-stw": "stw-9.06.ttl.gz",
        "quality-iptc": "iptc-mediatopic-2022.ttl.gz",
    }
    for name, file in files.items():
        kg.vocabulary(name).load(data / "vocabularies" / file)
    return list(files)


@pytest.mark.parametrize(("lang", "floor"), [("en", 0.93), ("es", 0.85)])
def test_the_best_passage_is_in_the_right_paragraph(kg, data, three_thesauri, lang, floor):
    folder, corpus = data / "xquad", kg.corpus("quality-articles")
    corpus.load(folder / "articles.en.jsonl", lang="en", vocab=three_thesauri)
    articles = map(json.loads, (folder / "articles.en.jsonl").read_bytes().splitlines())
    places = {name: (a["_id"], *span) for a in articles for name, span in a["paragraphs"].items()}
    judged = (line.split() for line in (folder / "qrels.txt").read_text().splitlines())
    paragraph_of = {query: paragraph for query, _, paragraph, _ in judged}

    def is_right(ranking):
        article, start, end = places[paragraph_of[ranking.id]]
        best = [one for hit in ranking if hit.id == article for one in hit.passages]
        return any(start <= (one.start + one.end) / 2 <= end for one in best)

    run = corpus.search_batch(folder / f"queries.{lang}.jsonl", lang=lang, k=1, passages=1)
    right = [is_right(one) for one in run]
    held_out = [is_right(one) for one in run if int(paragraph_of[one.id][1:]) >= 120]
    print(f"{lang}: {sum(right) / len(right):.3f} ({sum(held_out) / len(held_out):.3f})")
    assert sum(right) / len(right) >= floor


def test_a_model_finds_a_passage_that_shares_no_word(kg, name):
    pytest.importorskip("sentence_transformers")
    paragraphs = [
        "The council met on Monday and approved next year's budget after a long debate. " * 4,
        "Heavy rain made the river burst its banks, and dozens of homes stood in water. " * 4,
        "The home team won the final with a late goal, and the fans sang all night. " * 4,
    ]
    kg.space(name).load_model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    try:
        corpus = kg.corpus(name)
        corpus.add([{"title": "The week", "text": "\n\n".join(paragraphs)}], lang="en", space=name)
        (hit,) = corpus.search("Überschwemmung nach Unwetter", lang="de", passages=1)
        assert hit.passages[0].text == paragraphs[1].strip()
        assert "river" in hit.snippet.text
    finally:
        kg.space(name).drop(confirm=True)
