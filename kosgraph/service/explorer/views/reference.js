// The OpenAPI document as a page, on which each call can be tried.

import { get, request } from "../api.js";
import { h, number, queryString } from "../dom.js";
import * as parts from "../parts.js";

const LIMITS = {
  minimum: "from",
  maximum: "up to",
  maxLength: "maximum length",
  maxItems: "maximum items",
  maxProperties: "maximum items",
};
const DEEPEST_OUTLINE = 6;

let schemas;

const resolved = (schema) => (schema.$ref ? schemas[schema.$ref.split("/").pop()] : schema);
const variants = (schema) =>
  (schema.anyOf ?? [schema]).map(resolved).filter((one) => one.type !== "null");

export default async function reference() {
  const { info, paths, components } = await get("openapi.json");
  schemas = components.schemas;
  const calls = Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, call]) => ({
      route,
      method: method.toUpperCase(),
      ...call,
    })),
  );
  const topics = [...Map.groupBy(calls, (call) => call.tags[0])];
  return [
    parts.heading("API", [
      `${info.description} The full specification is in `,
      h("a", { href: "openapi.json" }, "openapi.json"),
      ".",
    ]),
    ...topics.flatMap(([topic, some]) => [h("h2", topic), ...some.map(described)]),
  ];
}

function described(call) {
  const [bodyType, body] = Object.entries(call.requestBody?.content ?? {})[0] ?? [];
  const shape = body ? resolved(body.schema) : {};
  const members = Object.entries(shape.properties ?? {}).map(([name, schema]) => ({
    name,
    schema,
    in: "body",
    required: shape.required?.includes(name),
  }));
  const fields = [...(call.parameters ?? []), ...members];
  const answer = call.responses[200]?.content["application/json"]?.schema;
  return parts.fold(
    [h("span.tag", call.method), " ", h("code", call.route), " ", h("small", call.description)],
    shape.description && h("p", shape.description),
    fields.length > 0 &&
      parts.table(fields, {
        Name: (field) => [h("span.code", field.name), field.required && " *"],
        In: (field) => field.in,
        Type: ({ schema }) => typeOf(schema),
        Notes: ({ schema }) => [
          schema.description,
          " ",
          "default" in schema && h("small", `Default: ${JSON.stringify(schema.default)}`),
        ],
      }),
    answer &&
      h(
        "details",
        h("summary", "The answer's fields"),
        h("pre", JSON.stringify(outline(answer), null, 2)),
      ),
    trial(call, bodyType, fields, shape),
  );
}

function typeOf(schema) {
  const named = (one) => {
    const limits = Object.entries(LIMITS)
      .filter(([key]) => key in one)
      .map(([key, words]) => `${words} ${number(one[key])}`);
    return (
      one.enum?.join(" | ") ??
      `${one.type ?? "any"}${limits.length ? ` (${limits.join(", ")})` : ""}`
    );
  };
  return variants(schema).map(named).join(" or ");
}

/** A value of the schema's shape, with the names of types in place of values. */
function outline(schema, depth = 0) {
  const [one] = variants(schema);
  if (depth > DEEPEST_OUTLINE) return "…";
  if (one.items) return [outline(one.items, depth + 1)];
  const members =
    one.properties ??
    (one.additionalProperties?.constructor === Object && { "…": one.additionalProperties });
  if (!members) return one.type ?? "any";
  return Object.fromEntries(
    Object.entries(members).map(([name, inner]) => [name, outline(inner, depth + 1)]),
  );
}

function trial({ route, method }, bodyType, fields, shape) {
  const isJson = bodyType === "application/json";
  const sample = ({ schema }) => schema.examples?.[0] ?? outline(schema);
  const needed = fields.filter((field) => field.in === "body" && field.required);
  const draft = shape.items
    ? outline(shape)
    : Object.fromEntries(needed.map((field) => [field.name, sample(field)]));
  const typed = fields.filter((field) => !(isJson && field.in === "body"));
  const answer = h("div");
  const send = async (values) => {
    const given = (place) =>
      Object.fromEntries(
        typed.filter((field) => field.in === place).map(({ name }) => [name, values.get(name)]),
      );
    const url = route
      .slice(1)
      .replace(/{(\w+)}/g, (_, name) => encodeURIComponent(values.get(name)));
    const token = values.get("write-token");
    const response = await request(`${url}?${queryString(given("query"))}`, {
      method,
      headers: {
        ...(bodyType && { "Content-Type": bodyType }),
        ...(token && { Authorization: `Bearer ${token}` }),
      },
      body: bodyType && (isJson ? values.get("json") : queryString(given("body"))),
    });
    const isData = response.headers.get("Content-Type")?.includes("json");
    const content = isData ? JSON.stringify(await response.json(), null, 2) : await response.text();
    return h("pre", { tabindex: 0 }, `${response.status} ${response.statusText}\n${content}`);
  };
  const onsubmit = (event) => {
    event.preventDefault();
    answer.replaceChildren(parts.later(() => send(new FormData(event.target))));
  };
  const field = ({ name, required, schema }) =>
    h(
      "label",
      h("span", name),
      h("input", {
        name,
        dir: "auto",
        required: required && "",
        value: required && schema.examples?.[0],
      }),
    );
  const writes = method !== "GET" && /\/(documents|remove|learn)\b/.test(route);
  return [
    h(
      "form",
      { onsubmit },
      typed.map(field),
      writes &&
        h(
          "label",
          h("span", "token"),
          h("input", { name: "write-token", type: "password", autocomplete: "off" }),
        ),
      isJson &&
        h(
          "label.wide.area",
          h("span", "body"),
          h("textarea.code", { name: "json", rows: 5 }, JSON.stringify(draft, null, 2)),
        ),
      h("button", "Try it"),
    ),
    answer,
  ];
}
