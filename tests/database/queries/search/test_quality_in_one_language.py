"""The figures of docs/search.md for queries in the documents' own language."""

import gzip
import json

import bm25s
import ir_measures
import pytest
import Stemmer

pytestmark = pytest.mark.slow

NDCG = ir_measures.nDCG @ 10


def ndcg(judged, ranked):
    return ir_measures.calc_aggregate([NDCG], judged, ranked)[NDCG]


def ranked_by_kosgraph(kg, name, documents, queries, lang):
    corpus = kg.corpus(f"quality-one-{name}")
    corpus.load(documents, lang=lang)
    run = corpus.search_batch(queries, lang=lang)
    return {one.id: {hit.id: hit.score for hit in one} for one in run}


def ranked_by_bm25s(documents, queries):
    def read(lines):
        rows = list(map(json.loads, lines.splitlines()))
        return [row["_id"] for row in rows], [
            f"{row.get('title', '')} {row['text']}" for row in rows
        ]

    ids, texts = read(gzip.decompress(documents.read_bytes()))
    query_ids, asked = read(queries.read_bytes())
    options = {"stemmer": Stemmer.Stemmer("en"), "stopwords": "en", "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(texts, **options), show_progress=False)
    found, scores = index.retrieve(bm25s.tokenize(asked, **options), k=10, show_progress=False)
    return {
        query: {ids[at]: float(score) for at, score in zip(row, its_scores, strict=True)}
        for query, row, its_scores in zip(query_ids, found, scores, strict=True)
    }


@pytest.mark.parametrize(
    ("queries", "floor"),
    [
        ("en", 0.965),
        ("en.typos", 0.955),
        ("de", 0.94),
        ("de.typos", 0.93),
        ("vi", 0.955),
        ("vi.plain", 0.93),
    ],
)
def test_xquad(kg, data, queries, floor):
    folder, lang = data / "xquad", queries[:2]
    files = folder / f"corpus.{lang}.jsonl", folder / f"queries.{queries}.jsonl"
    ranked = ranked_by_kosgraph(kg, lang, *files, lang)
    judged = list(ir_measures.read_trec_qrels(str(folder / "qrels.txt")))
    held_out = [one for one in judged if int(one.doc_id[1:]) >= 120]
    print(f"{queries}: {ndcg(judged, ranked):.4f} ({ndcg(held_out, ranked):.4f})")
    assert ndcg(judged, ranked) >= floor


@pytest.mark.parametrize("name", ["cranfield", "cisi"])
def test_it_ranks_better_than_bm25s(kg, data, name):
    folder = data / "retrieval" / name
    files = folder / "corpus.jsonl.gz", folder / "queries.jsonl"
    judged = list(ir_measures.read_trec_qrels(str(folder / "qrels.txt")))
    every_second = list(dict.fromkeys(one.query_id for one in judged))[1::2]
    held_out = [one for one in judged if one.query_id in every_second]
    runs = {
        "kosgraph": ranked_by_kosgraph(kg, name, *files, "en"),
        "bm25s": ranked_by_bm25s(*files),
    }
    for tool, ranked in runs.items():
        print(f"{name}, {tool}: {ndcg(judged, ranked):.4f} ({ndcg(held_out, ranked):.4f})")
    assert ndcg(judged, runs["kosgraph"]) >= 1.03 * ndcg(judged, runs["bm25s"])
