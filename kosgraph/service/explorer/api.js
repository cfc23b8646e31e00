// Calls to the service. The token lasts as long as the tab, and never stands in an address.

import { queryString } from "./dom.js";

const TOKEN = "kosgraph-token";

export const hasToken = () => sessionStorage.getItem(TOKEN) !== null;
export const setToken = (token) => sessionStorage.setItem(TOKEN, token.trim());

/** path`corpora/${name}/search` is that path of the API, with its values encoded. */
export const path = (parts, ...values) =>
  `api/${String.raw(parts, ...values.map(encodeURIComponent))}`;

export function request(url, { headers, ...options } = {}) {
  const token = sessionStorage.getItem(TOKEN);
  const authorization = token ? { Authorization: `Bearer ${token}` } : {};
  return fetch(url, { ...options, headers: { ...authorization, ...headers } }).catch(() => {
    throw new Error("The service is not responding. Check that it is still running.");
  });
}

async function answered(url, options) {
  const response = await request(url, options);
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `Error ${response.status}.` }));
  throw Object.assign(new Error(problem.detail), { status: response.status });
}

const posting = (body, accept) => ({
  method: "POST",
  headers: { "Content-Type": "application/json", Accept: accept },
  body: JSON.stringify(body),
});

export const get = async (url, query = {}) =>
  (await answered(`${url}?${queryString(query)}`)).json();

export const post = async (url, body) =>
  (await answered(url, posting(body, "application/json"))).json();

export const csv = async (url, body) => (await answered(url, posting(body, "text/csv"))).blob();

/** The corpora, vocabularies or spaces that there are. */
export const list = async (kind) => (await get(`api/${kind}`)).results;

/** The one of that name, or else the first. An unknown name is an error, not a silent swap. */
export function chosen(entries, name) {
  const entry = name ? entries.find((one) => one.name === name) : entries[0];
  if (name && !entry) throw new Error(`“${name}” was not found. It may have been dropped.`);
  return entry;
}

/** The spaces that can make a vector of a text. Embeddings from elsewhere cannot. */
export const textSpaces = async () => (await list("spaces")).filter((one) => !one.supplied);
