// Elements and links. Every string becomes a text node, so nothing is ever parsed as HTML.

const SVG_TAGS = new Set(["svg", "circle", "path", "text"]);
// A pasted text can be longer than a server allows a URL to be, and the fragment is never sent.
const IN_FRAGMENT = new Set(["text", "translation"]);

const present = (value) => value !== undefined && value !== null && value !== false;

/** h("a.chip", {href}, "text", child): the attributes are optional, and `--x` ones are styles. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (classes.length) element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? content.shift() : {};
  for (const [name, value] of Object.entries(attributes).filter(([, one]) => present(one))) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...content.flat(Infinity).filter(present));
  return element;
}

/** A user's text within a line of ours, in its own direction. */
export const own = (text, lang) => h("bdi", { lang: lang || null }, text);

export const joined = (items, between = ", ") =>
  items.map((item, at) => (at ? [between, item] : item));

export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) =>
    [value]
      .flat()
      .filter((one) => present(one) && one !== "")
      .map((one) => [name, one]),
  );
  return new URLSearchParams(pairs).toString();
}

/** The address of a view in a given state. */
export function address(view, state = {}) {
  const [query, fragment] = [false, true].map((hidden) =>
    queryString(
      Object.fromEntries(
        Object.entries(state).filter(([name]) => IN_FRAGMENT.has(name) === hidden),
      ),
    ),
  );
  return `./${view}${query && `?${query}`}${fragment && `#${fragment}`}`;
}

/** What the address says. Only `under` may have several values. */
export function currentState() {
  const values = new URLSearchParams(`${location.search.slice(1)}&${location.hash.slice(1)}`);
  return { ...Object.fromEntries(values), under: values.getAll("under") };
}

export function go(url) {
  const same = new URL(url, location).href === location.href;
  history[same ? "replaceState" : "pushState"](null, "", url);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const number = (value, digits = 2) =>
  value?.toLocaleString("en", { maximumFractionDigits: digits }) ?? "–";

export const fixed = (value, digits = 2) => value?.toFixed(digits).replace("-", "−") ?? "–";

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function languageName(tag) {
  try {
    return new Intl.DisplayNames("en", { type: "language" }).of(tag);
  } catch {
    return tag;
  }
}
