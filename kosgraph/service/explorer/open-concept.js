// Where a reconciled cell links to. OpenRefine does not escape the `&`, `+` or `#` of an id, so the
// id is all that follows `id=`. The vocabulary's name has colons in place of percent signs.

const [, query, id] = location.href.match(/\?(.*?)&id=(.*)/);
const parameters = new URLSearchParams(query.replaceAll(":", "%"));
parameters.set("concept", decodeURIComponent(id));
location.replace(`../concepts?${parameters}`);
