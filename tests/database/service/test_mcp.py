"""The MCP server, as the SDK's own client sees it."""

import asyncio
import json
import os
import sys

import pytest

mcp = pytest.importorskip("mcp")

from kosgraph.service.mcp.server import ToolServer  # noqa: E402


@pytest.fixture(scope="module")
def server(demo):
    return ToolServer(lambda: demo)


def result_of(server, tool, arguments):
    async def ask():
        async with mcp.Client(server) as client:
            return await client.call_tool(tool, arguments)

    return asyncio.run(ask())


@pytest.fixture
def call(server):
    def called(tool, **arguments):
        result = result_of(server, tool, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        return result.structured_content

    return called


def test_the_command_speaks_only_the_protocol_and_writes_nothing(demo):
    command = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "kosgraph", "mcp"], env=dict(os.environ)
    )
    before, unreadable = demo.graph.probe().entries, []

    async def note(message):
        unreadable.extend([message] * isinstance(message, Exception))

    async def session():
        async with mcp.Client(mcp.stdio_client(command), message_handler=note) as client:
            asked = {"corpus": "demo", "text": "أسعار الذهب", "doc_lang": ["en"]}
            calls = (client.call_tool(tool, asked) for tool in ("search", "find_passages"))
            return (await client.list_tools()).tools, await asyncio.gather(*calls)

    tools, answers = asyncio.run(session())
    assert [one.structured_content["hits"][0]["id"] for one in answers] == ["en-01", "en-01"]
    assert len(tools) == 9
    for tool in tools:
        assert tool.annotations.read_only_hint and tool.description
        assert all("description" in one for one in tool.input_schema["properties"].values())
    assert unreadable == []
    assert demo.graph.probe().entries == before


def test_an_agent_finds_its_way_from_names_to_documents(demo, call):
    assert "demo" in [one["name"] for one in call("list_corpora")["corpora"]]
    assert "demo" in [one["name"] for one in call("list_vocabularies")["vocabularies"]]
    (gold,) = call("find_concepts", vocab="demo", query="oro", k=1, lang="en")["concepts"]
    assert (gold["label"], gold["matched"]) == ("gold", "oro")
    concept = call("show_concept", vocab="demo", concept=gold["uri"], lang="en")
    assert concept["labels"]["de"] == "Gold"
    above = concept["broader"][0]["uri"]
    found = call("search", corpus="demo", text="", concept=[above], k=3, offset=1)
    expected = demo.corpus("demo").search(concept=above, k=3, offset=1)
    assert [hit["id"] for hit in found["hits"]] == [hit.id for hit in expected]
    assert found["total"] == expected.total > 4


def test_subjects_are_those_of_the_python_api(demo, call):
    text = "Drought ruins the wheat harvest"
    found = call("suggest_subjects", vocab="demo", corpus="demo", text=text, k=3)["subjects"]
    expected = demo.suggester("demo", "demo").suggest(text, k=3)
    assert [one["uri"] for one in found] == [one.uri for one in expected]
    assert found[0]["score"] == pytest.approx(expected[0].score, abs=0.001)


def test_a_huge_document_comes_in_small_exact_parts(demo, call, name):
    text = "Nothing happened 🙂 today. " * 1000 + "The comet returned in spring. " + "Calm. " * 500
    wide = {f"field{n}": "word " * 500 for n in range(30)}
    corpus = demo.corpus(name)
    corpus.add({"id": "log", "title": "Log " * 900, "text": text, "year": 1910, **wide}, lang="en")
    assert call("describe_corpus", corpus=name)["fields"]["year"] == 1910
    found = call("search", corpus=name, text='"comet returned"', operators=True, facet="year")
    assert found["facets"] == {"year": [{"value": 1910, "count": 1}]}
    passages = call("find_passages", corpus=name, text="comet", where=["year<2000"])
    assert max(len(json.dumps(one)) for one in (found, passages)) < 4000
    best = passages["hits"][0]["passages"][0]
    assert "comet" in best["text"]
    assert text[best["start"] : best["end"]] == best["text"]
    parts = [{"next_start": 0, "text": ""}]
    while (start := parts[-1].get("next_start")) is not None:
        parts.append(call("read_document", corpus=name, id="log", start=start, length=20_000))
    corpus.drop(confirm=True)
    assert "".join(part["text"] for part in parts) == text


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        (
            "search",
            {"corpus": "dmeo", "text": "gold"},
            "There is no corpus named 'dmeo'. There is: ",
        ),
        ("search", {"corpus": "demo", "text": "gold", "filter": "a=b"}, "It takes: corpus, text"),
        ("search", {"corpus": "demo", "text": "gold", "where": ["a=b"]}, "Its metadata fields"),
        ("search", {"corpus": "demo", "text": "gold", "k": 500}, "less than or equal to 25"),
        ("read_document", {"corpus": "demo", "id": "en-01", "start": 9999}, "Lower `start`"),
        ("show_concept", {"vocab": "demo", "concept": "whaet"}, "wheat"),
    ],
)
def test_an_error_tells_the_agent_what_to_do(server, tool, arguments, advice):
    result = result_of(server, tool, arguments)
    assert result.is_error
    assert advice in result.content[0].text
