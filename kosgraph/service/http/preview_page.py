"""The page that the `preview` URL template of a reconciliation manifest leads to.

The specification says that clients escape the id that they insert into a template. OpenRefine
instead escapes the whole URL with `encodeURI`. This escapes the template's percent signs again,
leaves `&` and `+` in the id unescaped, and turns everything after a `#` into a URL fragment, which
is never sent to the server.
"""

import base64
import hashlib
import re
from bisect import bisect_left
from html import escape
from urllib.parse import quote, unquote, urlencode

from fastapi.responses import HTMLResponse

from kosgraph.queries.browsing.results import ConceptDetails
from kosgraph.service.api.connection import Connection
from kosgraph.store.thesauri import thesaurus

# Only the browser knows the fragment, so it repeats the request with the fragment in the id.
_SCRIPT = """
const { address } = document.currentScript.dataset;
if (location.hash) location.replace(address + encodeURIComponent(decodeURI(location.hash)));
"""
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
# Clients show a preview in a frame, which the service's other pages forbid.
_POLICY = f"default-src 'none'; style-src 'self'; script-src 'sha256-{_SCRIPT_HASH}'"


def escaped_name(vocab: str) -> str:
    """Percent-encode a name for a template, with `:` in place of `%`. Names contain no colons."""
    return quote(vocab, safe="").replace("%", ":")


def preview_page(
    kg: Connection, vocab: str, id_: str, query: str, lang: str | None
) -> HTMLResponse:
    """`query` is the raw query string. The id may extend to its end, past any `&`."""
    name = unquote(vocab.replace(":", "%")) if ":" in vocab else vocab
    concepts = thesaurus(kg.graph, kg.graph.probe(), name)

    def has_fragments(uri: str) -> bool:
        at = bisect_left(concepts.uris, f"{uri}#")
        return at < len(concepts) and concepts.uris[at].startswith(f"{uri}#")

    rest = re.split("(?:^|&)id=", query, maxsplit=1)[-1]
    readings = unquote(rest), rest
    uri = next((u for u in readings if concepts.index(u) is not None or has_fragments(u)), id_)
    page = '<!doctype html><meta charset="utf-8">'
    if has_fragments(uri):
        address = "?" + urlencode({"lang": lang, "id": uri} if lang else {"id": uri})
        page += f'<script data-address="{escape(address)}">{_SCRIPT}</script>'
    if concepts.index(uri) is not None or not has_fragments(uri):
        page += _description(kg.vocabulary(name).show(uri, lang=lang))
    return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})


def _description(concept: ConceptDetails) -> str:
    path = [step.label for path in concept.paths[:1] for step in path[:-1]]
    others = dict.fromkeys(one.text for one in concept.labels if one.kind != "hidden")
    others.pop(concept.label, None)

    def line(tag: str, texts: list[str], between: str = "") -> str:
        inner = between.join(f"<bdi>{escape(text)}</bdi>" for text in texts)
        return f'<{tag} dir="auto">{inner}</{tag}>' if texts else ""

    return (
        f"<title>{escape(concept.label)}</title>"
        '<link rel="stylesheet" href="../../explorer/base.css"><body class="preview">'
        + line("small", path, " › ")
        + line("h2", [concept.label])
        + line("p", [note.text for note in concept.notes[:1]])
        + line("p", [*others], " · ")
        + line("small", [concept.uri])
    )
