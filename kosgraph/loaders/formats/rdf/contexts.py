"""Replace the remote contexts of a JSON-LD file with local copies. Nothing is downloaded."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from kosgraph.errors import InputError
from kosgraph.loaders.formats.files import FilePath, read_text
from kosgraph.loaders.formats.rdf.syntax import too_deep
from kosgraph.loaders.formats.xml_files import MAX_NESTING

# Contexts that each name the next one twice would otherwise grow without bound.
_MAX_CONTEXTS_INCLUDED = 1000


def with_local_contexts(path: FilePath, content: bytes, copies: Sequence[FilePath]) -> bytes:
    """JSON-LD whose contexts are all inline, each as a flat list."""
    contexts = _LocalContexts(path, copies)

    def visit(value: dict[str, Any] | list[Any], depth: int) -> None:
        if depth > MAX_NESTING:
            raise too_deep(path)
        for item in value.values() if isinstance(value, dict) else value:
            # A JSON literal is data, whatever keys it has.
            if isinstance(item, list) or (isinstance(item, dict) and "@value" not in item):
                visit(item, depth + 1)
        if isinstance(value, dict) and "@context" in value:
            value["@context"] = contexts.inlined(value["@context"])

    document = _json(path, content)
    visit(document, 1)
    return json.dumps(document).encode() if contexts.changed else content


class _LocalContexts:
    """A URL gets the copy with its file name, or else the next copy that is not yet used."""

    def __init__(self, path: FilePath, copies: Sequence[FilePath]) -> None:
        self.changed = False
        self._path = path
        self._unused = list(copies)
        self._by_url: dict[str, Any] = {}
        self._included = 0

    def inlined(self, context: Any) -> Any:
        self._included = 0
        try:
            flat = self._flat(context, ())
        except RecursionError:
            raise too_deep(self._path) from None
        self.changed |= flat not in (context, [context])
        return flat

    def _flat(self, context: Any, within: tuple[str, ...]) -> list[Any]:
        """`within` contains the URLs of the contexts that include this context."""
        if isinstance(context, list):
            return [part for item in context for part in self._flat(item, within)]
        if isinstance(context, str):
            url = self._url(context, within)
            return self._flat(self._copy_of(url), (*within, url))
        if not isinstance(context, dict):
            return [context]
        terms = {name: self._term(term, within) for name, term in context.items()}
        if within:
            terms.pop("@base", None)  # JSON-LD ignores it in a remote context
        if not isinstance(terms.get("@import"), str):
            return [terms]
        *earlier, imported = self._flat(terms.pop("@import"), within) or [{}]
        # Merged, so that an imported term can use a prefix that the importer redefines.
        return [*earlier, imported | terms] if isinstance(imported, dict) else [imported, terms]

    def _term(self, term: Any, within: tuple[str, ...]) -> Any:
        if isinstance(term, dict) and "@context" in term:
            return term | {"@context": self._flat(term["@context"], within)}
        return term

    def _url(self, written: str, within: tuple[str, ...]) -> str:
        try:
            url = urljoin(within[-1] if within else "", written)
            urlsplit(url)
        except ValueError:
            raise InputError(f"{self._path}: the context {written} is not a URL.") from None
        self._included += 1
        if url in within or self._included > _MAX_CONTEXTS_INCLUDED:
            raise InputError(
                f"{self._path}: the JSON-LD context {url} includes itself, or is included too "
                "often. Remove that reference from your copy."
            )
        return url

    def _copy_of(self, url: str) -> Any:
        if url not in self._by_url:
            if not self._unused:
                raise InputError(
                    f"{self._path} needs the JSON-LD context {url}, which is not fetched. "
                    "Download it and add --context FILE."
                )
            name = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2]
            named = (one for one in self._unused if name in (Path(one).name, Path(one).stem))
            self._unused.remove(copy := next(named, self._unused[0]))
            document = _json(copy, read_text(copy))
            if not isinstance(document, dict) or "@context" not in document:
                raise InputError(f"There is no @context in {copy}. Download {url}.")
            self._by_url[url] = document["@context"]
        return self._by_url[url]


def _json(path: FilePath, content: str | bytes) -> Any:
    try:
        return json.loads(content)
    except RecursionError:
        raise too_deep(path) from None
    except ValueError as error:
        raise InputError(f"{path} is not valid JSON: {error}. Correct it.") from None
