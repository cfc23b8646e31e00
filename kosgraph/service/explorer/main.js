// Shows the view that the address names. The address holds all of a view's state.

import { hasToken, setToken } from "./api.js";
import { address, currentState, go, h } from "./dom.js";
import { failure, heading, loading } from "./parts.js";
import cohesion from "./views/cohesion.js";
import compare from "./views/compare.js";
import concepts from "./views/concepts.js";
import oneDocument from "./views/document.js";
import reference from "./views/reference.js";
import reports from "./views/reports.js";
import search from "./views/search.js";
import text from "./views/text.js";

const VIEWS = {
  "": search,
  document: oneDocument,
  docs: reference,
  concepts,
  compare,
  cohesion,
  text,
  reports,
};

const main = document.querySelector("main");
const viewOf = (url) => url.pathname.split("/").pop();
const folderOf = (url) => new URL(".", url.href).href;
let latest = 0;

async function show() {
  const turn = ++latest;
  const state = currentState();
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = viewOf(link) === viewOf(location) ? "page" : null;
  }
  keepChoice(state);
  main.ariaBusy = "true";
  const content = await VIEWS[viewOf(location)](state).catch((error) =>
    error.status === 401 ? signIn() : [failure(error)],
  );
  if (turn !== latest) return;
  const { id } = document.activeElement;
  main.replaceChildren(...content.filter(Boolean));
  main.ariaBusy = null;
  document.title = `${main.querySelector("h1")?.textContent ?? "Error"} · kosgraph`;
  const focus = id ? document.getElementById(id) : main.querySelector("[autofocus]");
  (focus ?? main).focus({ preventScroll: true });
  if (!id) scrollTo(0, 0);
}

/** A corpus or vocabulary chosen in one view stays chosen in the others that start from one. */
function keepChoice(state) {
  const name = document.querySelector("header [aria-current]")?.dataset.keeps;
  if (!state[name]) return;
  for (const link of document.querySelectorAll(`header [data-keeps=${name}]`)) {
    link.href = address(viewOf(link), { [name]: state[name] });
  }
}

function signIn() {
  const input = h("input", {
    type: "password",
    autocomplete: "off",
    required: "",
    pattern: "[ -~]+",
    autofocus: "",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(input.value);
    show();
  };
  return [
    heading("This service needs a token", "Ask its administrator. The token is kept in this tab."),
    hasToken() && failure(new Error("That token was not accepted.")),
    h("form", { onsubmit }, h("label.wide", h("span", "Token"), input), h("button", "Continue")),
  ];
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (link.origin !== location.origin || link.download) return;
  if (folderOf(link) === folderOf(location) && Object.hasOwn(VIEWS, viewOf(link))) {
    event.preventDefault();
    go(link.href);
  }
});
addEventListener("popstate", show);
main.replaceChildren(loading());
show();
