import { chosen, get, list, path } from "../api.js";
import { address, fixed, h, number, own } from "../dom.js";
import * as parts from "../parts.js";
import { bar, legend, overlap } from "../pictures.js";

const DEMO_PAIRS = [
  ["gold", "silver"],
  ["demo:drought", "demo:wheat"],
  ["below(demo:metals)", "demo:prices"],
];

export default async function compare(state) {
  const corpora = await list("corpora");
  const corpus = chosen(corpora, state.corpus)?.name;
  if (!corpus) return parts.nothingLoaded("corpus", "corpus load");
  const fields = [
    parts.input("First", "a", state.a, { required: "" }),
    parts.input("Second", "b", state.b, { required: "" }),
    parts.select("Corpus", "corpus", corpus, parts.names(corpora)),
  ];
  return [
    parts.heading(
      "Compare",
      "A term or a concept is a set of documents. See how much two sets overlap.",
    ),
    parts.form("compare", fields, "Compare"),
    state.a && state.b ? parts.later(() => comparison(corpus, state)) : invitation(corpus),
  ];
}

const invitation = (corpus) =>
  parts.empty(
    "Enter two terms or concepts",
    [
      "Write a concept as ",
      h("code", "vocabulary:label"),
      ". Combine sets with ",
      h("code", "&"),
      ", ",
      h("code", "|"),
      " and ",
      h("code", "-"),
      ".",
    ],
    (corpus === "demo" ? DEMO_PAIRS : []).map(([a, b]) => [
      `${a} and ${b}`,
      address("compare", { corpus, a, b }),
    ]),
  );

async function comparison(corpus, { a, b }) {
  const found = await get(path`corpora/${corpus}/measure`, { a, b, examples: 10 });
  const sides = [
    [found.a, found.size_a, found.index_a],
    [found.b, found.size_b, found.index_b],
  ];
  const nearest = (term) => async () => {
    const { results } = await get(path`corpora/${corpus}/nearest`, { term, k: 10 });
    const chip = (one) =>
      h("a.chip", { href: address("compare", { corpus, a: term, b: one.term }) }, own(one.label));
    return results.length ? h("div.row", results.map(chip)) : parts.quiet("None.");
  };
  return h(
    "div.columns",
    parts.card(
      "Overlap",
      overlap(found.size_a, found.size_b, found.shared),
      legend(own(found.a), own(found.b)),
      parts.table(sides, {
        Set: ([name]) => own(name),
        "#Documents": ([, size]) => number(size),
        "#Share in the other set": ([, , index]) => [bar(index), ` ${fixed(index)}`],
      }),
      parts.figures({
        Shared: number(found.shared),
        Jaccard: fixed(found.jaccard),
        Dice: fixed(found.dice),
        "Distance q": number(found.q),
      }),
    ),
    h(
      "div.stack",
      parts.card(
        "In both",
        found.shared
          ? parts.documentList(corpus, found.examples)
          : parts.quiet("No document is in both."),
      ),
      [a, b].map((term) => parts.card(["Nearest to ", own(term)], parts.later(nearest(term)))),
    ),
  );
}
