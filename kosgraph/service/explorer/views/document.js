import { get, path } from "../api.js";
import { address, h, languageName, own } from "../dom.js";
import * as parts from "../parts.js";
import { hitCard } from "./search.js";

const written = (value) =>
  Array.isArray(value) ? value.map(written).join(", ") : typeof value === "object" ? JSON.stringify(value) : String(value);

export default async function oneDocument({ corpus, id }) {
  if (!corpus || !id) throw new Error("This address does not identify a document. Use Search to find one.");
  const [found, { vocabularies }] = await Promise.all([
    get(path`corpora/${corpus}/documents/${id}`),
    get(path`corpora/${corpus}`),
  ]);
  const subject = async (concept) => {
    for (const vocab of vocabularies) {
      const asked = { concept, lang: found.lang };
      const known = await get(path`vocabularies/${vocab}/concept`, asked).catch(() => null);
      if (known) return parts.conceptLink(vocab, known, { corpus }, "a.chip");
    }
    return h("span.tag", own(concept));
  };
  const similar = async () => {
    const { results } = await get(path`corpora/${corpus}/similar`, { id, k: 5 });
    return results.length ? results.map((hit) => hitCard(corpus, hit)) : parts.quiet("None.");
  };
  const inItsLanguage = { dir: "auto", lang: found.lang };
  const facts = Object.entries({ corpus, id, language: languageName(found.lang), ...found.meta });
  const text = [found.title, found.text].filter(Boolean).join("\n");
  return [
    h("h1", inItsLanguage, found.title || id),
    h(
      "article.card",
      h("p.prose", inItsLanguage, found.text),
      h("div.row", await Promise.all(found.subjects.map(subject))),
      h(
        "div.row",
        facts.map(([name, value]) => h("span.tag", own(name), ": ", own(written(value)))),
      ),
      parts.quiet(
        h("a", { href: address("text", { vocab: vocabularies[0], text }) }, "Analyse this text"),
      ),
    ),
    h("h2", "Similar documents"),
    parts.later(similar),
  ];
}
