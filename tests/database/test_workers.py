"""A real scheduler and two worker processes give the same graph and answers as local cores."""

import json
import random
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

import kosgraph
from kosgraph.loaders import batching

pytestmark = [pytest.mark.slow, pytest.mark.private]

TOPICS = ["gold", "silver", "wheat", "rain", "prices", "banks", "malaria", "oil", "coal", "bread"]


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": tmp_path}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as running,
        distributed.Client(running, set_as_default=False) as client,
    ):
        yield client


def tasks_done(client):
    return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


def test_a_worker_dies_half_way(cluster, second_home, plain_graph, tmp_path, monkeypatch):
    from kosgraph.service.demo import load_demo

    monkeypatch.setattr(batching, "_DOCUMENTS_A_TRANSACTION", 100)
    draw = random.Random(0)
    topics = [draw.sample(TOPICS, 3) for _ in range(6000)]
    records = (
        {"text": f"{' '.join(some)} n{n}", "subjects": [f"http://example.org/demo/{some[0]}"]}
        for n, some in enumerate(topics)
    )
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, records)))
    queries = {str(n): " ".join(some[1:]) for n, some in enumerate(topics[:2500])}

    def load(kg):
        kg.corpus("texts").load(tmp_path / "texts.jsonl", lang="en", vocab="demo", space="demo-en")

    def searched(kg):
        return kg.corpus("texts").search_batch(queries, lang="en", evidence=False)

    def suggested(kg):
        return kg.suggester("demo", "texts").suggest_batch(queries, lang="en", evidence=False)

    with kosgraph.connect(home=second_home) as local:
        load_demo(local)
        load(local)
        expected, answers = plain_graph(local), {ask: ask(local) for ask in (searched, suggested)}
        local.corpus("texts").drop(confirm=True)

    worker = psutil.Process(next(iter(cluster.run(lambda: psutil.Process().pid).values())))
    with (
        kosgraph.connect(home=second_home, scheduler=cluster.scheduler.address) as kg,
        ThreadPoolExecutor(1) as pool,
    ):
        loading = pool.submit(load, kg)
        while tasks_done(cluster) < 30 and not loading.done():
            time.sleep(0.02)
        assert not loading.done(), loading.result()
        worker.kill()
        loading.result()
        assert plain_graph(kg) == expected
        for ask, answer in answers.items():
            before = tasks_done(cluster)
            assert ask(kg) == answer
            assert tasks_done(cluster) > before
