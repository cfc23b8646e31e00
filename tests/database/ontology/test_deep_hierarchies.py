"""Work on a hierarchy grows with its links, however deep it is."""

import cProfile
import pstats
import tracemalloc

import numpy as np
import pytest


def load_chain(kg, folder, levels):
    """Each concept also has the top as a parent, and is related to one far above it."""
    name = f"chain{levels}"
    lines = ["@prefix skos: <http://www.w3.org/2004/02/skos/core#> ."]
    for n in range(levels):
        lines.append(f'<urn:c:{n}> a skos:Concept; skos:prefLabel "level{n}x"@en .')
        if n:
            lines.append(
                f"<urn:c:{n}> skos:broader <urn:c:{n - 1}>, <urn:c:0>;"
                f" skos:related <urn:c:{n // 2}>; skos:broaderTransitive <urn:c:{n // 3}> ."
            )
    (folder / f"{name}.ttl").write_text("\n".join(lines))
    kg.vocabulary(name).load(folder / f"{name}.ttl")
    texts = [{"text": f"level{n}x level{n * 7 % levels}x ore"} for n in range(levels)]
    kg.corpus(name).add(texts, lang="en", vocab=name)
    return kg.vocabulary(name), kg.corpus(name), f"level{levels - 1}x"


@pytest.fixture(scope="module")
def chains(kg, tmp_path_factory):
    return [load_chain(kg, tmp_path_factory.mktemp("chain"), levels) for levels in (300, 1200)]


def cost(question):
    """The number of function calls, and the peak of memory."""
    question()
    tracemalloc.start()
    with cProfile.Profile() as profile:
        question()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([pstats.Stats(profile).total_calls, peak])


QUESTIONS = {
    "audit": lambda vocab, corpus, leaf: corpus.audit(vocab.name),
    "eval links": lambda vocab, corpus, leaf: corpus.evaluate_links(vocab.name),
    "check": lambda vocab, corpus, leaf: vocab.check(),
    "tree": lambda vocab, corpus, leaf: vocab.tree(depth=5000),
    "show": lambda vocab, corpus, leaf: vocab.show(leaf),
    "similarity": lambda vocab, corpus, leaf: vocab.similarity(leaf, "level9x"),
    "below": lambda vocab, corpus, leaf: corpus.measure(f"below({vocab.name}:level1x)", "ore"),
}


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_four_times_the_depth_costs_about_four_times_as_much(chains, question):
    shallow, deep = (cost(lambda chain=chain: question(*chain)) for chain in chains)
    assert (deep < 6 * shallow).all(), deep / shallow


def test_the_findings_on_a_chain(chains):
    vocab, corpus, _ = chains[0]
    counts = {group.check: group.count for group in vocab.check().summary}
    assert (counts["rc"], counts["hr"], "strc" in counts) == (299, 298, False)
    report = corpus.audit(vocab.name)
    assert report.broader == report.related == ()
    assert report.branches[0].concepts == 299
