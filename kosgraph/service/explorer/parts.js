// What the views are made of: states, forms, tables and marked text.

import { csv } from "./api.js";
import { address, go, h, languageName, own } from "./dom.js";

export const heading = (title, lead) => h("div", h("h1", title), h("p.lead", lead));
export const card = (title, ...content) => h("section.card", h("h2", title), content);
export const loading = () => h("p.loading", { role: "status" }, "Loading…");
export const failure = (error) => h("p.failure", { role: "alert" }, error.message);
export const quiet = (...content) => h("p.quiet", ...content);

/** Stands in for content until it has loaded, and says so if it cannot. */
export function later(load) {
  const place = h("div.stack", loading());
  load().then(
    (content) => place.replaceChildren(...[content].flat().filter(Boolean)),
    (error) => place.replaceChildren(failure(error)),
  );
  return place;
}

/** A catch handler, for parts of a page that may simply have nothing to show. */
export function unlessAbsent(error) {
  if (error.status !== 404) throw error;
  return null;
}

/** `examples` are [label, address] pairs to try. */
export const empty = (title, advice, examples = []) =>
  h(
    "section.card.empty",
    h("h2", title),
    h("p", advice),
    h(
      "div.row",
      examples.map(([label, href]) => h("a.chip", { href }, own(label))),
    ),
  );

export const nothingLoaded = (what, command) => [
  heading(`There is no ${what} yet`),
  empty("Load one, then reload this page", [
    "Run ",
    h("code", "kosgraph demo"),
    " for sample data, or ",
    h("code", `kosgraph ${command}`),
    " for your own.",
  ]),
];

export function form(view, fields, action, kept = {}) {
  const submit = (element) =>
    go(address(view, { ...kept, ...Object.fromEntries(new FormData(element)) }));
  const onsubmit = (event) => {
    event.preventDefault();
    submit(event.target);
  };
  const onchange = ({ target }) => {
    // What the other choices offer depends on these, so they start afresh.
    for (const name of target.dataset.resets?.split(" ") ?? []) {
      delete kept[name];
      target.form.elements[name]?.setAttribute("disabled", "");
    }
    if (target.matches("select")) submit(target.form);
  };
  return h("form", { onsubmit, onchange }, fields, action && h("button", { id: "submit" }, action));
}

export const input = (label, name, value, attributes) =>
  h(
    "label.wide",
    h("span", label),
    h("input", { id: name, name, value, dir: "auto", ...attributes }),
  );

export const textArea = (label, name, value) =>
  h(
    "label.wide.area",
    h("span", label),
    h("textarea", { id: name, name, rows: 4, dir: "auto" }, value),
  );

/** `options` are [value, label] pairs. */
export function select(label, name, value, options, resets) {
  const choices = options.map(([key, text]) =>
    h("option", { value: key, selected: key === value && "" }, text),
  );
  return h(
    "label",
    h("span", label),
    h("select", { id: name, name, "data-resets": resets }, choices),
  );
}

export const names = (entries) => entries.map(({ name }) => [name, name]);

export const languages = (tags, none) => [
  ["", none],
  ...tags.map((tag) => [tag, languageName(tag)]),
];

/** `columns` maps a heading to what a row shows under it. A heading that starts with # has figures. */
export function table(rows, columns) {
  const cells = (tag, content) =>
    Object.entries(columns).map(([title, cell]) =>
      h(title.startsWith("#") ? `${tag}.figure` : tag, content(title.replace(/^#/, ""), cell)),
    );
  const head = h(
    "thead",
    h(
      "tr",
      cells("th", (title) => title),
    ),
  );
  const body = h(
    "tbody",
    rows.map((row) =>
      h(
        "tr",
        cells("td", (_, cell) => cell(row)),
      ),
    ),
  );
  return h("div.scroll", h("table", head, body));
}

export const figures = (values) =>
  h(
    "dl.figures",
    Object.entries(values).map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );

export const fold = (summary, ...content) =>
  h("details.card", h("summary", summary), h("div.stack", content));

/** Marks count code points and may overlap. Those of concepts have a `uri`. */
export function marked(text, marks) {
  const letters = [...text];
  const edges = new Set([0, letters.length, ...marks.flatMap((mark) => [mark.start, mark.end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  return cuts.slice(1).map((end, at) => {
    const piece = letters.slice(cuts[at], end).join("");
    const over = marks.filter((mark) => mark.start < end && mark.end > cuts[at]);
    return over.length ? h(over.some((mark) => mark.uri) ? "mark.concept" : "mark", piece) : piece;
  });
}

export const conceptLink = (vocab, concept, state = {}, selector = "a") =>
  h(
    selector,
    { href: address("concepts", { vocab, ...state, concept: concept.uri }) },
    own(concept.label, concept.lang),
  );

export const documentLink = (corpus, id, title) =>
  h("a", { href: address("document", { corpus, id }) }, title || own(id));

export const documentList = (corpus, documents) =>
  h(
    "ul",
    documents.map(({ id, title }) => h("li", { dir: "auto" }, documentLink(corpus, id, title))),
  );

export function download(name, url, body) {
  const save = (file) => {
    const href = URL.createObjectURL(file);
    h("a", { href, download: `${name}.csv` }).click();
    URL.revokeObjectURL(href);
  };
  const onclick = ({ target }) =>
    csv(url, body).then(save, (error) => target.after(failure(error)));
  return h("div", h("button.plain", { type: "button", onclick }, "Download as CSV"));
}
