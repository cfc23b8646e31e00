"""Run Annif in its own environment and folder, to compare it with subject suggestion."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import peer_environment, run, seconds

TFIDF = {"backend": "tfidf"}
BONSAI = {
    "backend": "omikuji",
    "cluster_balanced": "False",
    "cluster_k": "100",
    "max_depth": "3",
    "ngram": "2",
}

_SNOWBALL = {"en": "english", "fi": "finnish", "sv": "swedish"}


@dataclass(frozen=True)
class Annif:
    """One project. Annif finds it when it is run with `folder` as its working directory."""

    program: Path
    folder: Path
    project: str

    @classmethod
    def set_up(cls, folder: Path, vocabulary: Path, lang: str, backend: dict[str, str]) -> "Annif":
        """Create a project that is named after its backend, and load its vocabulary."""
        program = peer_environment("annif", "annif[omikuji]") / "annif"
        _provide_sentence_model(program.parents[1])
        annif = cls(program, folder, backend["backend"])
        settings = {
            "name": annif.project,
            "language": lang,
            "vocab": "subjects",
            "analyzer": f"snowball({_SNOWBALL[lang]})",
            **backend,
        }
        folder.mkdir(parents=True)
        lines = [f"[{annif.project}]", *(f"{key}={value}" for key, value in settings.items())]
        (folder / "projects.cfg").write_text("\n".join(lines))
        annif.run("load-vocab", "--language", lang, "subjects", vocabulary)
        return annif

    def run(self, *arguments: object) -> str:
        return run(self.program, *arguments, cwd=self.folder)

    def train(self, documents: Path) -> float:
        """The seconds that training takes."""
        return seconds(lambda: self.run("train", self.project, documents))

    def evaluate(self, documents: Path) -> dict[str, float]:
        """F1@5 and NDCG@10, by Annif's own names."""
        report = self.run("eval", "-m", "F1@5", "-m", "NDCG@10", self.project, documents)
        pairs = (line.rpartition(":") for line in report.splitlines())
        return {name: float(value) for name, _, value in pairs if "@" in name}


def _provide_sentence_model(environment: Path) -> None:
    """Write an empty NLTK sentence model, so that Annif works offline. It lacks abbreviations."""
    folder = environment / "nltk_data" / "tokenizers" / "punkt_tab" / "english"
    folder.mkdir(parents=True, exist_ok=True)
    for name in "abbrev_types.txt", "collocations.tab", "ortho_context.tab", "sent_starters.txt":
        (folder / name).touch()
