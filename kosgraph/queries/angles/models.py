"""Encode texts with a sentence-transformers model, which is loaded once and on first use."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np

from kosgraph.arrays import Floats
from kosgraph.errors import InputError
from kosgraph.graph.cache import digest
from kosgraph.progress import log
from kosgraph.queries.angles.geometry import unit
from kosgraph.store.encodings import Encoding
from kosgraph.text.passages import Span, sentences, windows

# Some models encode queries and documents with different prompts. None selects neither prompt.
Role: TypeAlias = Literal["query", "document"] | None

_BYTES_PER_TOKEN = 4
_MAX_TOKENS = 512
_SAMPLE = "A sample tells one model from another."
_WITH_ROLES = "roles-"
# The E5 models need these prompts, but only their model cards say so.
_E5_PROMPTS = {"query": "query: ", "document": "passage: "}
_E5_NAME = re.compile(r"\be5-(small|base|large)\b(?!-instruct)", re.IGNORECASE)
_E5_CARD = b'start with "query: " or "passage: "'

# A tokenizer is not thread-safe, and torch already uses all the cores.
_model_lock = threading.Lock()


def identify(model: str) -> tuple[int, str]:
    """A model's dimensions, and a version that changes whenever its vectors would."""
    samples = [encode(model, [_SAMPLE], role)[0] for role in (None, "query", "document")]
    plain, *by_role = (np.rint(100 * unit(sample)).astype(int).tolist() for sample in samples)
    if by_role == [plain, plain]:
        return len(plain), digest(model, plain)
    return len(by_role[0]), _WITH_ROLES + digest(model, by_role)


def has_roles(version: str) -> bool:
    """Whether the vectors of this version are made with the model's query and document prompts.

    This depends on the stored version, so that new vectors always match a space's existing ones.
    """
    return version.startswith(_WITH_ROLES)


def encode(model: str, texts: Sequence[str], role: Role = None) -> Floats:
    """The model's vector for each text. `texts` must not be empty. Duplicates are encoded once."""
    rows = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    with _model_lock:
        loaded = _loaded(model)
        methods = {"query": loaded.encode_query, "document": loaded.encode_document}
        vectors = (methods[role] if role else loaded.encode)(list(rows), show_progress_bar=False)
    return np.asarray(vectors, np.float32)[[rows[text] for text in texts]]


def encode_whole(model: str, texts: Sequence[str], role: Role = None) -> Floats:
    """Like `encode`, but a text too long for the model gets the mean of its windows."""
    limit = _max_bytes(model)
    runs = [windows(text, sentences(text, limit), limit) for text in texts]
    parts = _encode_spans(model, texts, runs, role)
    return np.array([_mean(vectors, spans) for vectors, spans in zip(parts, runs, strict=True)])


def encode_documents(model: str, texts: Sequence[str], role: Role) -> list[Encoding]:
    limit = _max_bytes(model)
    passages = [sentences(text, limit) for text in texts]
    runs = [windows(text, spans, limit) for text, spans in zip(texts, passages, strict=True)]
    passages = [spans if len(spans) > 1 else [] for spans in passages]
    parts = _encode_spans(model, texts, [a + b for a, b in zip(runs, passages, strict=True)], role)
    return [
        Encoding(
            unit(np.vstack([_mean(vectors[: len(whole)], whole), vectors[len(whole) :]])),
            np.array([(0, len(text)), *spans], np.int32),
        )
        for text, whole, spans, vectors in zip(texts, runs, passages, parts, strict=True)
    ]


def _encode_spans(
    model: str, texts: Sequence[str], spans: list[list[Span]], role: Role
) -> list[Floats]:
    pieces = [text[a:b] for text, own in zip(texts, spans, strict=True) for a, b in own]
    vectors = encode(model, pieces or [""], role)[: len(pieces)]
    return np.split(vectors, np.cumsum([len(own) for own in spans])[:-1])


def _mean(vectors: Floats, spans: list[Span]) -> Floats:
    """The mean, weighted by span length. It is zero for an empty text, which has no spans."""
    lengths = np.array([end - start for start, end in spans], np.float32)
    return np.asarray(lengths / max(lengths.sum(), 1) @ vectors)


def _max_bytes(model: str) -> int:
    with _model_lock:
        tokens = _loaded(model).max_seq_length or _MAX_TOKENS
    return _BYTES_PER_TOKEN * int(min(tokens, _MAX_TOKENS))


@cache
def _loaded(model: str) -> Any:
    loaded = _load(model)
    if not any(loaded.prompts.values()) and _is_e5(model):
        loaded.prompts = dict(_E5_PROMPTS)
    # The library adds an empty prompt for each role, which would override an equivalent prompt
    # that has another name.
    loaded.prompts = {
        name: prompt
        for name, prompt in loaded.prompts.items()
        if prompt or name == loaded.default_prompt_name
    }
    return loaded


def _is_e5(model: str) -> bool:
    card = Path(model, "README.md")
    return bool(_E5_NAME.search(Path(model).name)) or (
        card.is_file() and _E5_CARD in card.read_bytes()
    )


def _load(model: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar
    except ImportError:
        raise InputError(
            f"The model {model} needs an extra. In kosgraph's clone: pip install '.[models]'"
        ) from None
    disable_progress_bar()
    safely = {"trust_remote_code": False, "model_kwargs": {"use_safetensors": True}}
    # Try the local copy first, so that no network is needed.
    with suppress(Exception):
        return SentenceTransformer(model, local_files_only=True, **safely)
    log.info(f"Fetching the model {model}")
    try:
        return SentenceTransformer(model, **safely)
    except Exception as error:  # the hub, torch and each architecture raise their own types
        reason = str(error).strip().partition("\n")[0][:200].rstrip(".")
        raise InputError(
            f"Cannot load the model {model}: {reason}. Give the name or folder of a "
            "sentence-transformers model with safetensors weights and no code of its own."
        ) from error
