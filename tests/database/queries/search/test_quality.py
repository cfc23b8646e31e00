"""The figures of docs/search.md, on XQuAD's questions. Each floor is a little below its figure."""

import ir_measures
import pytest

pytestmark = pytest.mark.slow

NDCG = ir_measures.nDCG @ 10
VOCABULARIES = {
    "quality-unesco": "unesco-2024.nt.gz",
    "quality-stw": "stw-9.06.ttl.gz",
    "quality-iptc": "iptc-mediatopic-2022.ttl.gz",
}


@pytest.fixture(scope="module")
def ndcg(kg, data):
    for name, file in VOCABULARIES.items():
        kg.vocabulary(name).load(data / "vocabularies" / file)
    judged = list(ir_measures.read_trec_qrels(str(data / "xquad/qrels.txt")))
    second_half = [one for one in judged if int(one.doc_id[1:]) >= 120]

    def measure(questions, paragraphs, variant="", more=(), by=None, **options):
        corpus = kg.corpus(f"quality-{paragraphs}{variant}")
        if not corpus.exists():
            files = data / f"xquad/corpus.{paragraphs}.jsonl", *more
            corpus.load(*files, lang=paragraphs, vocab=list(VOCABULARIES), **options)
        run = corpus.search_batch(data / f"xquad/queries.{questions}.jsonl", lang=questions, by=by)
        ranked = {one.id: {hit.id: hit.score for hit in one} for one in run}
        whole, held_out = (
            ir_measures.calc_aggregate([NDCG], some, ranked)[NDCG] for some in (judged, second_half)
        )
        print(f"{questions} on {corpus.name}, by {by or 'all'}: {whole:.4f} ({held_out:.4f})")
        return whole

    yield measure
    # A space serves every corpus, so other tests would meet these.
    for space in kg.spaces():
        if space.name.startswith("quality-"):
            kg.space(space.name).drop(confirm=True)


@pytest.mark.parametrize(
    ("questions", "paragraphs", "floor"),
    [
        ("ar", "en", 0.765),
        ("es", "en", 0.92),
        ("de", "en", 0.87),
        ("en", "en", 0.96),
        ("zh", "en", 0.63),
        ("en", "ar", 0.76),
        ("en", "de", 0.86),
        ("en", "zh", 0.62),
        ("de", "ar", 0.62),
    ],
)
def test_with_no_model(ndcg, questions, paragraphs, floor):
    assert ndcg(questions, paragraphs) >= floor


@pytest.mark.parametrize(
    ("questions", "floor"), [("ar", 0.62), ("es", 0.85), ("de", 0.77), ("en", 0.945)]
)
def test_among_the_reuters_articles(ndcg, data, questions, floor):
    assert ndcg(questions, "en", "-news", [data / "corpora/reuters-21578.jsonl.gz"]) >= floor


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
    for lang, floor in {"ar": 0.89, "es": 0.96, "de": 0.95, "zh": 0.89, "en": 0.98}.items():
        assert ndcg(lang, "en", "-model", space="quality-model") >= floor
