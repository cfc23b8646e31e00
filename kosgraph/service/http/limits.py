"""The limits on the size of one request and of its response."""

from kosgraph.errors import InputError
from kosgraph.service.api.corpus import Corpus

MAX_BODY_BYTES = 10 * 2**20
MAX_TEXT = 1_000_000
MAX_QUERY = 10_000
MAX_PHRASE = 1000
MAX_K = 1000
MAX_OFFSET = 100_000_000
MAX_LIST = 100
MAX_PASSAGES = 20
MAX_BATCH = 1000
MAX_WINDOW = 50
MAX_RESULTS = 100_000
MAX_RESULTS_WITH_EVIDENCE = 2000
MAX_DOCUMENTS_LISTED = 20_000


def check_results(texts: int, k: int, evidence: bool) -> None:
    limit = MAX_RESULTS_WITH_EVIDENCE if evidence else MAX_RESULTS
    if texts * k > limit:
        raise InputError(
            f"{texts:,} texts with {k:,} results each exceed the limit of {limit:,} results"
            f"{' with evidence' * evidence}. Send fewer texts, or lower k."
        )


def check_listable(corpus: Corpus) -> None:
    """Check the size of a corpus before building a response with one row for each document."""
    if (count := corpus.show().documents) > MAX_DOCUMENTS_LISTED:
        raise InputError(
            f"The corpus {corpus.name} has {count:,} documents, but a response is limited to "
            f"{MAX_DOCUMENTS_LISTED:,}. Use the command line, which writes a file."
        )
