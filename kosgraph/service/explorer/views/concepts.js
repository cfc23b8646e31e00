import { chosen, get, list, path } from "../api.js";
import { address, counted, h, joined, languageName, number, own } from "../dom.js";
import * as parts from "../parts.js";
import { graph } from "../pictures.js";

const BRANCHES_A_STEP = 100;
const NODES_OF_A_KIND = 8;
const DOCUMENTS_SHOWN = 10;

export default async function concepts(state) {
  const vocabularies = await list("vocabularies");
  const vocabulary = chosen(vocabularies, state.vocab);
  if (!vocabulary) return parts.nothingLoaded("vocabulary", "vocab load");
  const { name: vocab, corpora } = vocabulary;
  const view = { vocab, lang: state.lang, corpus: state.corpus ?? corpora[0] };
  const asked = { concept: state.concept, lang: view.lang };
  const concept =
    state.concept && !state.q && (await get(path`vocabularies/${vocab}/concept`, asked));
  const fields = [
    parts.input("Find a concept", "q", state.q, {
      type: "search",
      placeholder: "A label in any language",
    }),
    parts.select("Vocabulary", "vocab", vocab, parts.names(vocabularies), "lang corpus concept"),
    parts.select("Labels in", "lang", view.lang, parts.languages(vocabulary.languages, "Default")),
    corpora.length > 1 &&
      parts.select(
        "Corpus",
        "corpus",
        view.corpus,
        corpora.map((name) => [name, name]),
      ),
  ];
  const open = new Set(concept ? concept.paths[0]?.map((step) => step.uri) : []);
  const hierarchy = h(
    "nav.card.tree",
    { "aria-label": "Hierarchy" },
    branches(view, null, open, concept?.uri),
  );
  const content = concept
    ? details(view, concept)
    : parts.later(() => (state.q ? found(view, state.q) : invitation(view, vocabulary)));
  return [
    parts.heading(
      "Concepts",
      "Browse the hierarchy, and see how each concept is named, linked and used.",
    ),
    parts.form("concepts", fields, "Find", { concept: state.concept }),
    h("div.with-side.side-last", hierarchy, h("div.stack", content)),
  ];
}

/** One level of the hierarchy. A branch loads the next when it is first opened. */
function branches(view, parent, open, current, offset = 0) {
  const item = (branch) => {
    const link = parts.conceptLink(view.vocab, branch, view);
    link.ariaCurrent = branch.uri === current ? "page" : null;
    if (!branch.children) return h("li", link);
    const ontoggle = ({ target }) => {
      if (target.children.length === 1) target.append(branches(view, branch.uri, open, current));
    };
    // Deleting it ends the unfolding where a hierarchy has a cycle.
    const unfolded = open.delete(branch.uri) && "";
    return h(
      "li",
      h(
        "details",
        { open: unfolded, ontoggle },
        h("summary", link, " ", h("small", number(branch.children))),
      ),
    );
  };
  return parts.later(async () => {
    const asked = { concept: parent, lang: view.lang, depth: 1, k: BRANCHES_A_STEP, offset };
    const { results, total } = await get(path`vocabularies/${view.vocab}/tree`, asked);
    const shown = offset + results.length;
    const onclick = ({ target }) =>
      target.replaceWith(branches(view, parent, open, current, shown));
    const more = shown < total && h("button.plain", { onclick }, `${number(total - shown)} more`);
    return [h("ul", results.map(item)), more];
  });
}

async function invitation(view, { concepts: count, labels, languages }) {
  const { results } = await get(path`vocabularies/${view.vocab}/tree`, { lang: view.lang, k: 8 });
  return parts.empty(
    `${counted(count, "concept")} in ${view.vocab}`,
    `${counted(labels, "label")} in ${counted(languages.length, "language")}. Open a branch, or start here.`,
    results.map(({ label, uri }) => [label, address("concepts", { ...view, concept: uri })]),
  );
}

async function found(view, query) {
  const { results } = await get(path`vocabularies/${view.vocab}/find`, {
    query,
    lang: view.lang,
    k: 30,
  });
  if (!results.length)
    return parts.empty("No matching label was found", "Try fewer letters, or another language.");
  return parts.card(
    "Found",
    parts.table(results, {
      Concept: (one) => parts.conceptLink(view.vocab, one, view),
      "Matching label": (one) => own(one.matched, one.matched_lang),
      Language: (one) => languageName(one.matched_lang),
    }),
  );
}

function details(view, concept) {
  const link = (other) => parts.conceptLink(view.vocab, other, view);
  const trails = concept.paths.filter((steps) => steps.length > 1).slice(0, 3);
  const label = (one) => [
    own(one.text, one.lang),
    one.excluded && h("small", " (not matched in text)"),
  ];
  const inLanguages = [...Map.groupBy(concept.labels, (one) => one.lang)];
  const labels =
    (wanted) =>
    ([, some]) =>
      joined(some.filter((one) => one.kind.startsWith("pref") === wanted).map(label));
  return [
    h(
      "section.card",
      trails.map((steps) => h("div.quiet", joined(steps.slice(0, -1).map(link), " › "))),
      h(
        "div.row",
        h("h2.title", own(concept.label, concept.lang)),
        concept.notation && h("span.tag", concept.notation),
        concept.deprecated && h("span.tag.warning", "deprecated"),
      ),
      h("code.quiet", concept.uri),
      concept.replaced_by.length > 0 &&
        h("p", "Replaced by ", joined(concept.replaced_by.map(link))),
      concept.notes.slice(0, 3).map((note) => h("p", { dir: "auto", lang: note.lang }, note.text)),
      concept.mappings.map((mapping) => parts.quiet(mapping.kind, " ", h("code", mapping.uri))),
      parts.later(() => neighbours(view, concept)),
    ),
    h(
      "div.columns",
      parts.card(
        "Labels",
        parts.table(inLanguages, {
          Language: ([lang]) => languageName(lang) || "None",
          Preferred: labels(true),
          Other: labels(false),
        }),
      ),
      parts.card(
        "Documents",
        parts.later(() => documents(view, concept)),
      ),
    ),
  ];
}

const asSet = ({ vocab }, { uri }) => `${vocab}:<${uri}>`;

async function neighbours(view, concept) {
  const { vocab, corpus } = view;
  const asked = { term: asSet(view, concept), vocab, k: NODES_OF_A_KIND };
  const near =
    corpus && (await get(path`corpora/${corpus}/nearest`, asked).catch(parts.unlessAbsent));
  const linked = new Set(
    [...concept.parents, ...concept.children, ...concept.related].map((one) => one.uri),
  );
  const unlinked = near?.results.filter((one) => !linked.has(one.uri)) ?? [];
  const named = ({ uri }) =>
    get(path`vocabularies/${vocab}/concept`, { concept: uri, lang: view.lang });
  const nodes = (some) =>
    some
      .slice(0, NODES_OF_A_KIND)
      .map(({ label, uri }) => ({ label, href: address("concepts", { ...view, concept: uri }) }));
  const left = [concept.parents, concept.children, concept.related].flatMap((some) =>
    some.slice(NODES_OF_A_KIND),
  );
  const picture = graph(concept.label, {
    broader: nodes(concept.parents),
    narrower: nodes(concept.children),
    related: nodes(concept.related),
    "in the same documents": nodes(await Promise.all(unlinked.map(named))),
  });
  const rest = left.slice(0, BRANCHES_A_STEP).map((one) => parts.conceptLink(vocab, one, view));
  return [
    ...picture,
    left.length > 0 && h("div.quiet", `${number(left.length)} more: `, joined(rest)),
  ];
}

async function documents(view, concept) {
  const { corpus } = view;
  if (!corpus) return parts.quiet("No corpus is indexed by this vocabulary.");
  const set = `below(${asSet(view, concept)})`;
  const asked = { a: set, b: set, examples: DOCUMENTS_SHOWN };
  const held = await get(path`corpora/${corpus}/measure`, asked).catch(parts.unlessAbsent);
  if (!held) return parts.quiet(`No document of ${corpus} mentions this concept or has it as a subject.`);
  const href = address("", {
    corpus,
    q: concept.label,
    lang: concept.lang,
    under: `${view.vocab}:${concept.uri}`,
  });
  const narrower = concept.children.length ? ", with its narrower concepts" : "";
  return [
    parts.documentList(corpus, held.examples),
    parts.quiet(
      `${counted(held.size_a, "document")} in ${corpus}${narrower}. `,
      h("a", { href }, "Search them"),
    ),
  ];
}
