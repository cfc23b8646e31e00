"""The recipes of docs/rag.md, run as they are written, with the real libraries."""

import asyncio
import re
from pathlib import Path

import pytest

import kosgraph

PAGE = Path(__file__).parents[3] / "docs/rag.md"
QUESTION = "¿Por qué subió el precio del oro?"


def run_recipe(heading, kg):
    section = PAGE.read_text("utf-8").partition(f"## {heading}\n")[2]
    block = re.search(r"^```python\n(.*?)^```", section, re.MULTILINE | re.DOTALL)[1]
    names = {"__name__": __name__, "kg": kg, "kosgraph": kosgraph}
    exec(compile(block, PAGE.name, "exec"), names)
    return names


@pytest.mark.slow
def test_the_langchain_retriever(demo, name):
    embeddings = pytest.importorskip("langchain_core.embeddings")
    names = run_recipe("LangChain", demo)
    best = names["documents"][0]
    assert best.metadata["document"] == "en-01"
    assert "Gold prices rose" in best.page_content
    chain = names["retriever"] | (lambda found: [one.id for one in found])
    assert asyncio.run(chain.ainvoke(QUESTION)) == [one.id for one in names["documents"]]

    model, corpus = embeddings.DeterministicFakeEmbedding(size=64), demo.corpus(name)
    rows = [{"text": text, "v": model.embed_query(text[::-1])} for text in ("wheat", "gold", "rye")]
    corpus.add(rows, lang="en", space=name, embedding="v")
    found = names["KosgraphRetriever"](corpus=corpus, embeddings=model).invoke("dlog")
    corpus.drop(confirm=True)
    demo.space(name).drop(confirm=True)
    assert found[0].page_content == "gold"


@pytest.mark.slow
def test_the_llamaindex_retriever(demo):
    pytest.importorskip("llama_index.core")
    from llama_index.core.llms import MockLLM
    from llama_index.core.query_engine import RetrieverQueryEngine

    names = run_recipe("LlamaIndex", demo)
    assert names["nodes"][0].metadata["document"] == "en-01"
    assert asyncio.run(names["retriever"].aretrieve(QUESTION)) == names["nodes"]
    # This model answers with its prompt, which shows what a real one would be given.
    engine = RetrieverQueryEngine.from_args(names["retriever"], llm=MockLLM())
    assert "Gold prices rose" in str(engine.query(QUESTION))


def test_async_use(demo):
    names = run_recipe("Async use", demo)
    assert names["gold"] == demo.corpus("demo").search("gold prices", k=3)
    assert names["wheat"] == demo.corpus("demo").search("wheat harvest", k=3)
