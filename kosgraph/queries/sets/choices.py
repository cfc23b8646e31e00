"""The measures that each operation accepts. The first of each list is the default.

The command line reads these lists at startup, so this module must not import numpy.
"""

from kosgraph.errors import InputError

NEAREST = ("jaccard", "index_a", "index_b", "q", "profile")
MATRIX = (*NEAREST, "shared", "q_left", "q_right", "q_max", "steinhaus", "dice")
COHESION = ("dice", "jaccard", "profile")
WORDSIM = ("profile", "jaccard", "q")
VECTOR_DISTANCES = ("euclidean", "cosine")


def check(by: str, choices: tuple[str, ...]) -> None:
    if by not in choices:
        raise InputError(f"Unsupported measure {by!r}. Choose one of: {', '.join(choices)}.")
