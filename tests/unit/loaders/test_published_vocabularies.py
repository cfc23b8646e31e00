import pytest

from kosgraph.service.api.vocabulary_files import check_vocabulary, diff_vocabularies

pytestmark = pytest.mark.slow


def test_known_facts_of_the_files(data):
    folder = data / "vocabularies"
    diff = diff_vocabularies(folder / "stw-9.06.ttl.gz", folder / "stw-9.16.ttl.gz")
    assert (len(diff.added), len(diff.removed)) == (240, 0)
    for other in ("jsonld", "nt", "rdf"):
        pair = folder / "physh-2.7.0.ttl.gz", folder / f"physh-2.7.0.{other}.gz"
        assert not diff_vocabularies(*pair).changes
    findings = check_vocabulary(folder / "gemet-en-2017.rdf.gz").findings
    assert sum(one.check == "chr" for one in findings) == 3
