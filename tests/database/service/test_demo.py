import pytest

import kosgraph
from kosgraph.service import demo as demo_module


@pytest.mark.private
def test_a_demo_that_was_cut_off_completes(second_home, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    with kosgraph.connect(home=second_home) as kg:
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr("kosgraph.indexing.changes.corpus.write_documents", interrupted)
            demo_module.load_demo(kg)
        demo_module.load_demo(kg)
        assert kg.corpus("demo").search("gold").total
