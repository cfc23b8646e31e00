import { list, path, post, textSpaces } from "../api.js";
import { address, fixed, h, own } from "../dom.js";
import * as parts from "../parts.js";
import { bar, heatMap } from "../pictures.js";

const DEMO_LISTS = [
  "gold, silver, bullion, prices, wheat",
  "demo:wheat, demo:drought, demo:water, demo:banks",
];

export default async function cohesion(state) {
  const [corpora, spaces] = await Promise.all([list("corpora"), textSpaces()]);
  const sources = [
    ...corpora.map(({ name }) => [`corpus:${name}`, `Corpus ${name}`]),
    ...spaces.map(({ name }) => [`space:${name}`, `Space ${name}`]),
  ];
  if (!sources.length) return parts.nothingLoaded("corpus", "corpus load");
  const source = state.source ?? sources[0][0];
  const fields = [
    parts.input("Words, separated by commas", "words", state.words, { required: "" }),
    parts.select("Similarities from", "source", source, sources),
  ];
  const examples = (source === "corpus:demo" ? DEMO_LISTS : []).map((words) => [
    words,
    address("cohesion", { source, words }),
  ]);
  return [
    parts.heading(
      "Cohesion",
      "See how similar the words in a list are, and which word fits least.",
    ),
    parts.form("cohesion", fields, "Measure"),
    state.words
      ? parts.later(() => measured(source, state.words))
      : parts.empty(
          "Enter three or more words",
          "A heat map shows the similarity of each pair.",
          examples,
        ),
  ];
}

async function measured(source, typed) {
  const [kind, name] = source.split(":");
  const url = kind === "space" ? path`spaces/${name}/cohesion` : path`corpora/${name}/cohesion`;
  const words = typed.split(/[,،，、]/.test(typed) ? /[,،，、]/ : /\s/).map((word) => word.trim());
  const asked = { lists: [words.filter(Boolean)] };
  const [found] = (await post(url, asked)).results;
  const fits = found.words.map((word, at) => [word, found.fit[at]]).sort((a, b) => b[1] - a[1]);
  return h(
    "div.columns",
    parts.card(
      "Similarity of each pair",
      heatMap(found.words, found.similarities),
      parts.download("cohesion", url, asked),
    ),
    parts.card(
      "The list as a whole",
      parts.figures({
        "Mean (SSA)": fixed(found.ssa, 3),
        "Variance (SSV)": fixed(found.ssv, 3),
        "Fits least": own(found.least_fitting ?? "–"),
      }),
      parts.table(fits, {
        Word: ([word]) => own(word),
        "#Mean similarity to the others": ([, fit]) => [bar(fit), ` ${fixed(fit)}`],
      }),
    ),
  );
}
