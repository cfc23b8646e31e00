import { chosen, get, list, path, post, textSpaces } from "../api.js";
import { address, counted, fixed, h, joined, languageName, own } from "../dom.js";
import * as parts from "../parts.js";
import { bar, legend, track } from "../pictures.js";

const DEMO_TEXTS = {
  "A drought, with its German translation": {
    text: "Drought ruined the wheat harvest, and the price of bread rose.",
    translation: "Die Dürre vernichtete die Ernte von Weizen, und der Preis für Brot stieg.",
    space: "demo-en",
    other: "demo-de",
  },
  "ارتفعت أسعار الذهب والفضة": { text: "ارتفعت أسعار الذهب والفضة" },
};

export default async function text(state) {
  const [vocabularies, spaces] = await Promise.all([list("vocabularies"), textSpaces()]);
  const vocabulary = chosen(vocabularies, state.vocab);
  if (!vocabulary) return parts.nothingLoaded("vocabulary", "vocab load");
  const { name: vocab, corpora } = vocabulary;
  const corpus = state.corpus === ":" ? undefined : (state.corpus ?? corpora[0]);
  const inSpaces = [["", "By its language"], ...parts.names(spaces)];
  const fields = [
    parts.textArea("Text", "text", state.text),
    spaces.length > 0 &&
      parts.textArea("Its translation (optional)", "translation", state.translation),
    parts.select("Vocabulary", "vocab", vocab, parts.names(vocabularies), "corpus"),
    // No corpus can be named with a colon.
    parts.select("Learn from", "corpus", corpus ?? ":", [
      ...corpora.map((name) => [name, name]),
      [":", "Labels only"],
    ]),
    spaces.length > 0 && [
      parts.select("Text's space", "space", state.space, inSpaces),
      parts.select("Translation's space", "other", state.other, inSpaces),
    ],
  ];
  const examples = Object.entries(vocab === "demo" ? DEMO_TEXTS : {});
  return [
    parts.heading(
      "Text",
      "See a text's likely subjects, its angles to concepts, and its scores on the axes.",
    ),
    parts.form("text", fields, "Analyse"),
    state.text?.trim()
      ? parts.later(() => analysis({ ...state, vocab, corpus }, spaces))
      : parts.empty(
          "Paste a text",
          "The text can be in any language. It is not stored.",
          examples.map(([label, one]) => [label, address("text", { vocab, ...one })]),
        ),
  ];
}

async function analysis({ vocab, corpus, text, translation, space, other }, spaces) {
  const url = path`vocabularies/${vocab}/suggest`;
  const found = await post(url, { text, corpus });
  const spaceFor = (lang) =>
    (
      spaces.find((one) => one.lang?.split("-")[0] === lang) ??
      spaces.find((one) => [null, "mul"].includes(one.lang))
    )?.name;
  const languageOf = async (some) =>
    (await post(url, { text: some, corpus, k: 1, evidence: false })).lang;
  const first = { text, space: space ?? spaceFor(found.lang) };
  const second = translation?.trim() && {
    text: translation,
    space: other ?? spaceFor(await languageOf(translation)),
  };
  const placed = first.space
    ? [
        parts.card(
          "Angles to concepts",
          parts.later(() => angles(vocab, found.lang, first, second)),
        ),
        parts.card(
          "Axes",
          parts.later(() => axes(first)),
        ),
      ]
    : parts.card(
        "Angles and axes",
        parts.quiet(
          `These need a space in ${languageName(found.lang)}. Load one with `,
          h("code", "kosgraph space load"),
          ".",
        ),
      );
  const download = parts.download("subjects", url, { text, corpus, evidence: false });
  return h(
    "div.columns",
    parts.card("Suggested subjects", subjects(found), download),
    h("div.stack", placed),
  );
}

function subjects({ results, vocab, corpus, lang, learned_from: examples }) {
  if (!results.length) return parts.quiet("No subjects were found for this text.");
  const basis = examples
    ? `learned from ${counted(examples, "document")} of ${corpus}`
    : "based on labels only";
  return [
    parts.quiet(`Read as ${languageName(lang)}; ${basis}.`),
    parts.table(results, {
      Subject: (one) => [
        parts.conceptLink(vocab, one, { lang }),
        h("div.quiet", reason(one.evidence, corpus)),
      ],
      "#Probability": (one) => [bar(one.score), ` ${fixed(one.score)}`],
    }),
  ];
}

function reason({ labels: [label], partial, terms: [term], documents: [similar] }, corpus) {
  const reasons = [
    label && ["the text contains “", own(label.label), "”"],
    partial && ["“", own(partial.words.join(", ")), "” partly matches a label"],
    term && [
      `${term.shared} of ${counted(term.documents, "document")} with “`,
      own(term.term),
      "”",
    ],
    similar && ["similar to ", parts.documentLink(corpus, similar.id, own(similar.title))],
  ];
  return joined(reasons.filter(Boolean).slice(0, 2), " · ");
}

async function angles(vocab, lang, first, second) {
  const ask = ({ text, space }, concepts) =>
    post(path`spaces/${space}/angles`, { text, vocab, lang, concepts });
  const { results, unknown_words: unknown } = await ask(first);
  // One at a time, since the other space may have no exemplar for some of them.
  const beside = second?.space
    ? await Promise.allSettled(results.map(({ uri }) => ask(second, [uri])))
    : [];
  const rows = results.map((one, at) => ({ ...one, other: beside[at]?.value?.results[0].degrees }));
  const degrees = (value) => (value === undefined ? "–" : `${fixed(value, 1)}°`);
  const refusal = beside.every((one) => one.reason) && beside[0]?.reason;
  return [
    legend(`text, in ${first.space}`, second?.space && `translation, in ${second.space}`),
    parts.table(rows, {
      Concept: (one) => parts.conceptLink(vocab, one, { lang }),
      "0° to 90°": (one) => track(one.degrees / 90, one.other / 90),
      "#Text": (one) => degrees(one.degrees),
      ...(second && { "#Translation": (one) => degrees(one.other) }),
    }),
    second && !second.space && parts.quiet("There is no space for the translation's language."),
    refusal && parts.failure(refusal),
    unknown.length > 0 &&
      parts.quiet("Words without a vector: ", joined(unknown.slice(0, 12).map((word) => own(word)))),
  ];
}

async function axes({ text, space }) {
  const { results } = await get("api/axes");
  const tried = await Promise.allSettled(
    results.map(({ name }) => post("api/scores", { axes: [name], texts: [text], space })),
  );
  const rows = tried.flatMap(({ value }) =>
    value ? [{ ...value.axes[0], score: value.results[0].score }] : [],
  );
  if (!rows.length)
    return parts.quiet(
      `No axis is available in ${space}. Create one with `,
      h("code", "kosgraph axis create"),
      ".",
    );
  const reach = (axis) => Math.max(...[axis.score, ...Object.values(axis.poles)].map(Math.abs));
  const pole = (axis, side) => h("small", own(axis[side].find((word) => word in axis.poles) ?? ""));
  const table = parts.table(rows, {
    Axis: (axis) => own(axis.name),
    "#From": (axis) => pole(axis, "negative"),
    "": (axis) => track(0.5 + axis.score / reach(axis) / 2),
    To: (axis) => pole(axis, "positive"),
    "#Score": (axis) => fixed(axis.score),
  });
  const unplaced = results.filter((_, at) => tried[at].reason).map(({ name }) => own(name));
  return [
    table,
    unplaced.length > 0 && parts.quiet(`Not available in ${space}: `, joined(unplaced)),
  ];
}
