"""The figures of docs/translation.md, on XQuAD. Each floor is a little below its figure."""

import json
from collections import defaultdict

import ir_measures
import numpy as np
import pytest

pytestmark = pytest.mark.slow

NDCG = ir_measures.nDCG @ 10
VOCABULARIES = {
    "quality-unesco": "unesco-2024.nt.gz",
    "quality-stw": "stw-9.06.ttl.gz",
    "quality-iptc": "iptc-mediatopic-2022.ttl.gz",
}
DICTIONARIES = {
    "ar": ["freedict-ara-eng.index", "freedict-eng-ara.index"],
    "es": ["freedict-spa-eng.index", "freedict-eng-spa.index"],
    "de": ["freedict-deu-eng.index"],
    "zh": ["cedict.txt.gz"],
    "ntrex": [f"ntrex.{lang}.txt@{lang}" for lang in ("en", "ar", "es", "de", "zh")],
}
MIXED = "en", "ar", "de", "es"


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def relevant_documents(path):
    relevant = defaultdict(set)
    for one in ir_measures.read_trec_qrels(str(path)):
        relevant[one.query_id].add(one.doc_id)
    return relevant


@pytest.fixture(scope="module")
def indexed(kg, data):
    """A corpus of XQuAD's paragraphs that uses the dictionaries of some languages, or none."""
    for name, file in VOCABULARIES.items():
        kg.vocabulary(name).load(data / "vocabularies" / file)
    for name, files in DICTIONARIES.items():
        kg.dictionary(f"quality-{name}").load(*(data / "dictionaries" / file for file in files))

    def corpus_of(paragraphs, variant="", dictionaries=(), **options):
        corpus = kg.corpus(f"quality-{paragraphs}{variant}")
        if not corpus.exists():
            documents = [
                {
                    "id": row["_id"] + f"-{lang}" * (paragraphs == "mixed"),
                    "text": row["text"],
                    "lang": lang,
                }
                for lang in (MIXED if paragraphs == "mixed" else [paragraphs])
                for row in rows(data / f"xquad/corpus.{lang}.jsonl")
            ]
            corpus.add(documents, vocab=list(VOCABULARIES), **options)
            if variant == "-news":
                corpus.load(data / "corpora/reuters-21578.jsonl.gz", lang="en")
        wanted = {f"quality-{one}" for one in dictionaries if one in DICTIONARIES}
        wanted |= {"quality-ntrex"} if wanted else set()
        if wanted != (used := set(corpus.show().dictionaries)):
            corpus.index(dictionary=sorted(wanted), without_dictionary=sorted(used - wanted))
        return corpus

    yield corpus_of
    # A space serves every corpus, so other tests would meet these.
    for space in kg.spaces():
        if space.name.startswith("quality-"):
            kg.space(space.name).drop(confirm=True)


@pytest.fixture(scope="module")
def ndcg(indexed, data):
    judged = list(ir_measures.read_trec_qrels(str(data / "xquad/qrels.txt")))
    second_half = [one for one in judged if int(one.doc_id[1:]) >= 120]

    def measure(questions, paragraphs, variant="", dictionary=False, by=None, **options):
        corpus = indexed(paragraphs, variant, (questions, paragraphs) * dictionary, **options)
        run = corpus.search_batch(data / f"xquad/queries.{questions}.jsonl", lang=questions, by=by)
        ranked = {one.id: {hit.id: hit.score for hit in one} for one in run}
        whole, held_out = (
            ir_measures.calc_aggregate([NDCG], some, ranked)[NDCG] for some in (judged, second_half)
        )
        print(f"{questions} on {corpus.name}, {dictionary=}, {by=}: {whole:.3f} ({held_out:.3f})")
        return whole

    return measure


@pytest.mark.parametrize(
    ("lang", "dictionary", "alone", "among_news", "f1", "noise"),
    [
        ("ar", False, 0.77, 0.64, 0.26, 0.23),
        ("es", False, 0.92, 0.84, 0.47, 0.15),
        ("de", False, 0.87, 0.765, 0.34, 0.18),
        ("zh", False, 0.63, 0.43, 0.16, 0.18),
        ("ar", True, 0.885, 0.79, 0.38, 0.17),
        ("es", True, 0.945, 0.89, 0.55, 0.1),
        ("de", True, 0.945, 0.885, 0.5, 0.12),
        ("zh", True, 0.9, 0.81, 0.42, 0.18),
    ],
)
def test_into_english(ndcg, indexed, data, lang, dictionary, alone, among_news, f1, noise):
    assert ndcg(lang, "en", "", dictionary) >= alone
    assert ndcg(lang, "en", "-news", dictionary) >= among_news

    relevant, figures = relevant_documents(data / f"xquad/words.{lang}.qrels.txt"), []
    corpus = indexed("en", "", [lang] * dictionary)
    for ranking in corpus.search_batch(data / f"xquad/words.{lang}.jsonl", lang=lang, k=240):
        hits, right = [hit.id for hit in ranking], relevant[ranking.id]
        overlap = 2 * len(right.intersection(hits)) / (len(hits) + len(right))
        figures.append((overlap, bool(hits) and right.isdisjoint(hits[:10])))
    whole, held_out = np.mean(figures, axis=0), np.mean(figures[1::2], axis=0)
    print(f"{lang} words, {dictionary=}, F1 and noise: {whole.round(3)} ({held_out.round(3)})")
    assert whole[0] >= f1
    assert whole[1] <= noise


@pytest.mark.parametrize(
    ("questions", "paragraphs", "floors"),
    [
        ("en", "ar", (0.77, 0.87)),
        ("en", "de", (0.87, 0.945)),
        ("en", "zh", (0.63, 0.895)),
        ("de", "ar", (0.65, 0.84)),
    ],
)
def test_other_directions(ndcg, questions, paragraphs, floors):
    for dictionary, floor in zip((False, True), floors, strict=True):
        assert ndcg(questions, paragraphs, "", dictionary) >= floor


def test_a_language_that_no_source_has(ndcg):
    assert ndcg("vi", "en") >= 0.4


@pytest.mark.parametrize(("dictionaries", "floor"), [((), 0.75), (MIXED, 0.82)])
def test_all_versions_of_a_paragraph_rank_high(indexed, data, dictionaries, floor):
    corpus, relevant = (
        indexed("mixed", "", dictionaries),
        relevant_documents(data / "xquad/qrels.txt"),
    )
    for lang in MIXED:
        run = corpus.search_batch(data / f"xquad/queries.{lang}.jsonl", lang=lang, k=10)
        found = [sum(hit.id[:-3] in relevant[one.id] for hit in one) for one in run]
        print(f"{lang} on all four, with {dictionaries}: {np.mean(found) / len(MIXED):.3f}")
        assert np.mean(found) / len(MIXED) >= floor


def test_weak_word_vectors_do_no_harm(kg, ndcg, data):
    for lang in "en", "de":
        kg.space(f"quality-{lang}").load(data / f"vectors/{lang}-300.vec.gz", lang=lang)
    for lang in "en", "de":
        assert ndcg(lang, "en", "-vectors", space="quality-en") >= ndcg(lang, "en")
    assert ndcg("de", "en", "-vectors", by="angles") >= 0.56


def test_with_the_model(kg, ndcg):
    pytest.importorskip("sentence_transformers")
    model = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    kg.space("quality-model").load_model(model)
    for lang, floor in {"ar": 0.89, "es": 0.955, "de": 0.945, "zh": 0.885, "en": 0.975}.items():
        assert ndcg(lang, "en", "-model", space="quality-model") >= floor
    for lang in "ar", "zh":
        assert ndcg(lang, "en", "-model", dictionary=True, space="quality-model") >= 0.92
