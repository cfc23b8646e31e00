"""Articles, pronouns and their like. Negations are not among them: they carry qualities."""

from functools import cache
from importlib.resources import files

from kosgraph.text.words import words


@cache
def stop_words(language: str) -> frozenset[str]:
    """Empty for a language that has no list."""
    lines = files(__package__).joinpath("stop_words.txt").read_text("utf-8").splitlines()
    own = (line.removeprefix(language) for line in lines if line.startswith(f"{language} "))
    return frozenset(words(" ".join(own)))
