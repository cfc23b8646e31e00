import { chosen, get, list, path } from "../api.js";
import { address, counted, h, languageName, number, own } from "../dom.js";
import * as parts from "../parts.js";

const HITS_A_PAGE = 10;
const CONCEPTS_OFFERED = 12;
const WORDS_EXPLAINED = 4;
const DEMO_QUERIES = ["gold prices", "أسعار الذهب", "sequía y trigo", "Wasser und Gesundheit"];

export default async function search(state) {
  const corpora = await list("corpora");
  const corpus = chosen(corpora, state.corpus);
  if (!corpus) return parts.nothingLoaded("corpus", "corpus load");
  const [details, vocabularies] = await Promise.all([
    get(path`corpora/${corpus.name}`),
    list("vocabularies"),
  ]);
  const spoken = Object.keys(details.languages);
  const labelled = vocabularies.filter((one) => corpus.vocabularies.includes(one.name));
  const known = new Set([...spoken, ...labelled.flatMap((one) => one.languages)]);
  state = { ...state, corpus: corpus.name };
  const fields = [
    parts.input("Query", "q", state.q, { type: "search", autofocus: !state.q && "" }),
    parts.select("Corpus", "corpus", corpus.name, parts.names(corpora), "lang doc_lang under"),
    parts.select("Query in", "lang", state.lang, parts.languages([...known], "Detect")),
    spoken.length > 1 &&
      parts.select("Documents in", "doc_lang", state.doc_lang, parts.languages(spoken, "Any")),
  ];
  return [
    parts.heading(
      "Search",
      "Search in one language, find documents in any language, and see why each one matches.",
    ),
    parts.form("", fields, "Search", { under: state.under }),
    parts.later(() => (state.q?.trim() ? results(state, corpus) : invitation(corpus))),
  ];
}

async function invitation({ name, documents, vocabularies: [vocab] }) {
  const top = vocab && (await get(path`vocabularies/${vocab}/tree`, { depth: 1, k: 6 }));
  const queries = name === "demo" ? DEMO_QUERIES : (top?.results.map((one) => one.label) ?? []);
  return parts.empty(
    `${counted(documents, "document")} in ${name}`,
    queries.length ? "Type a few words, or try one of these." : "Type a few words.",
    queries.map((q) => [q, address("", { corpus: name, q })]),
  );
}

async function results(state, corpus) {
  const { q, lang, doc_lang, under, offset } = state;
  const asked = {
    text: q,
    lang,
    doc_lang,
    offset,
    concept: under,
    k: HITS_A_PAGE,
    by_concept: CONCEPTS_OFFERED,
  };
  const hits = await get(path`corpora/${corpus.name}/search`, asked);
  const summary = `${counted(hits.total, "hit")}, with the query read as ${languageName(hits.lang)}. ${hits.advice}`;
  const found = hits.total
    ? [
        h("p.quiet", { role: "status" }, summary),
        hits.results.map((hit) => hitCard(corpus.name, hit)),
        pages(state, hits),
      ]
    : parts.empty("Nothing found", hits.advice || "Try other words, or remove a filter.");
  const column = h("div.stack", found);
  return hits.by_concept.length || under.length
    ? h("div.with-side", await narrowing(state, hits), column)
    : column;
}

async function narrowing(state, hits) {
  const narrowed = (under) => address("", { ...state, offset: null, under });
  const reference = (concept) => `${concept.vocab}:${concept.uri}`;
  const remover = async (one) => {
    const [vocab] = one.split(":");
    const asked = { concept: one.slice(vocab.length + 1), lang: hits.lang };
    const { label } = await get(path`vocabularies/${vocab}/concept`, asked);
    const href = narrowed(state.under.filter((other) => other !== one));
    return h(
      "a.chip",
      { href, "aria-current": "true", "aria-label": `Remove ${label}` },
      own(label),
      " ×",
    );
  };
  const offered = hits.by_concept.filter((concept) => !state.under.includes(reference(concept)));
  const adder = (concept) =>
    h(
      "li",
      h(
        "a",
        { href: narrowed([...state.under, reference(concept)]) },
        own(concept.label),
        h("small", number(concept.hits)),
      ),
    );
  return h(
    "aside.card",
    h("h3", "Filter by concept"),
    state.under.length > 0 && h("div.row", await Promise.all(state.under.map(remover))),
    h("ul.facets", offered.map(adder)),
  );
}

export function hitCard(corpus, hit) {
  const { words, concepts, angles } = hit.evidence;
  const translated = words.filter((match) => match.reason !== "stem").slice(0, WORDS_EXPLAINED);
  const near = angles.flatMap((space) => space.concepts).slice(0, 2);
  const inItsLanguage = { dir: "auto", lang: hit.lang };
  return h(
    "article.card.hit",
    h(
      "h2",
      inItsLanguage,
      parts.documentLink(corpus, hit.id, hit.title && parts.marked(hit.title, hit.title_marks)),
    ),
    h("p", inItsLanguage, parts.marked(hit.snippet.text, hit.snippet.marks)),
    h(
      "footer.row",
      h("span.tag", languageName(hit.lang)),
      concepts.map((concept) => parts.conceptLink(concept.vocab, concept, { corpus }, "a.chip")),
      translated.map((match) =>
        h("span", { title: `By ${match.reason}` }, own(match.word), " → ", own(match.term)),
      ),
      near.map((concept) =>
        h("span", `${number(concept.document_degrees, 0)}° from `, own(concept.label)),
      ),
    ),
  );
}

function pages(state, { offset, total }) {
  const link = (label, to) =>
    h("a", { href: address("", { ...state, offset: to || null }) }, label);
  return h(
    "nav.row.spread",
    { "aria-label": "Pages" },
    offset > 0 ? link("← Previous", Math.max(offset - HITS_A_PAGE, 0)) : h("span"),
    offset + HITS_A_PAGE < total && link("Next →", offset + HITS_A_PAGE),
  );
}
