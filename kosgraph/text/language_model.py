"""Score many texts at once with py3langid's naive Bayes model of byte n-grams.

The library itself walks through one text at a time in Python, which would slow down every load.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from kosgraph.arrays import Floats, Ints, sparse, with_values

_SEPARATOR = b"\xff"  # never occurs in UTF-8, so no n-gram spans two texts


class LanguageModel:
    """`languages` names the columns of the scores. A language with two scripts has two."""

    def __init__(self) -> None:
        from py3langid.langid import MODEL_FILE, LanguageIdentifier

        model = LanguageIdentifier.from_model_file(MODEL_FILE)
        self.languages: list[str] = model.nb_classes
        self._weights = model.nb_ptc.astype(np.float32)
        self._priors = model.nb_pc
        self._transitions = np.asarray(model.tk_nextmove)
        self._first_transition = np.asarray(model.tk_row, np.intp) << 8
        self._ngram_of_state = np.asarray(model.tk_output, np.int32)

    def log_probabilities(self, texts: Sequence[bytes]) -> Floats:
        """Texts × languages, not normalised."""
        ngrams = self._ngrams(_SEPARATOR.join([*texts, b""]))
        owners = np.arange(len(texts)).repeat([len(text) + 1 for text in texts])
        found = ngrams >= 0
        counts = sparse(owners[found], ngrams[found], (len(texts), len(self._weights)))
        return np.asarray(with_values(counts, np.log1p(counts.data)) @ self._weights + self._priors)

    def _ngrams(self, content: bytes) -> Ints:
        """The n-gram that ends at each byte, or -1.

        A state of the model's automaton depends only on the last few bytes. So all positions step
        at once, and after a few rounds no state changes any more.
        """
        codes = np.frombuffer(content, np.uint8)
        states = np.zeros(len(codes) + 1, self._transitions.dtype)
        unsettled = np.arange(len(codes))
        while len(unsettled):
            following = self._transitions.take(
                self._first_transition.take(states.take(unsettled)) + codes.take(unsettled)
            )
            after = unsettled + 1
            changed = following != states.take(after)
            states[after] = following
            unsettled = after[changed & (after < len(codes))]
        return self._ngram_of_state.take(states[1:])


@cache
def language_model() -> LanguageModel:
    """Unpacking the model takes half a second, so it is done once and on first use."""
    return LanguageModel()
