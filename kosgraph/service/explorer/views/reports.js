import { chosen, get, list, path } from "../api.js";
import { fixed, h, joined, languageName, number, own } from "../dom.js";
import * as parts from "../parts.js";
import { bar } from "../pictures.js";

const FINDINGS_SHOWN = 50;

export default async function reports(state) {
  const vocabularies = await list("vocabularies");
  const vocabulary = chosen(vocabularies, state.vocab);
  if (!vocabulary) return parts.nothingLoaded("vocabulary", "vocab load");
  const { name: vocab, corpora, languages } = vocabulary;
  const kinds = [
    ["", "Vocabulary check"],
    ...corpora.map((name) => [name, `Audit against ${name}`]),
  ];
  const fields = [
    parts.select("Vocabulary", "vocab", vocab, parts.names(vocabularies), "corpus lang"),
    parts.select("Report", "corpus", state.corpus, kinds),
    parts.select("Labels in", "lang", state.lang, parts.languages(languages, "Default")),
  ];
  return [
    parts.heading(
      "Reports",
      "The check finds errors in a vocabulary. An audit shows how well it fits a corpus.",
    ),
    parts.form("reports", fields),
    parts.later(() => (state.corpus ? audit : check)(vocab, state)),
  ];
}

async function check(vocab, { lang }) {
  const report = await get(path`vocabularies/${vocab}/check`, { lang, k: FINDINGS_SHOWN });
  const concerned = ({ concepts, labels }) =>
    joined(
      concepts
        .slice(0, 8)
        .map((uri, at) => parts.conceptLink(vocab, { uri, label: labels[at] || uri }, { lang })),
    );
  const group = ({ check: id, severity, title, count, fix }) =>
    parts.fold(
      [h(`span.tag.${severity}`, severity), ` ${title} `, h("small", number(count))],
      h("p", fix),
      parts.table(
        report.findings.filter((finding) => finding.check === id),
        {
          Concerns: concerned,
          Detail: (finding) => own(finding.detail),
        },
      ),
      count > FINDINGS_SHOWN &&
        parts.quiet(
          `Only the first ${FINDINGS_SHOWN} findings are shown. `,
          h("code", "kosgraph vocab check --output"),
          " writes them all.",
        ),
    );
  const totals = {
    Concepts: number(report.concepts),
    Errors: number(report.errors),
    Warnings: number(report.warnings),
    "Checks passed": `${report.passed.length} of ${report.passed.length + report.summary.length}`,
  };
  return [h("section.card", parts.figures(totals)), ...report.summary.map(group)];
}

async function audit(vocab, { corpus, lang }) {
  const report = await get(path`vocabularies/${vocab}/audit`, { corpus, lang });
  const concept = (field) => (row) =>
    row[field] && parts.conceptLink(vocab, row[field], { corpus, lang });
  const share = (part, whole) => [bar(part / whole), ` ${number(part)} of ${number(whole)}`];
  const evidence = {
    "#Documents": (row) => number(row.documents),
    Examples: (row) => joined(row.examples.slice(0, 3).map((id) => parts.documentLink(corpus, id))),
  };
  const gap = {
    Text: (row) => own(row.text, row.lang),
    "Closest concept": concept("closest"),
    ...evidence,
  };
  const link = {
    Concept: concept("concept"),
    Proposed: concept("other"),
    "#Shared": (row) => number(row.shared),
    ...evidence,
  };
  const section = (title, rows, columns) =>
    parts.fold(
      [`${title} `, h("small", number(rows.length))],
      rows.length ? parts.table(rows.slice(0, 200), columns) : parts.quiet("None."),
    );
  return [
    parts.card(
      "Coverage",
      parts.figures({
        Concepts: number(report.concepts),
        Used: number(report.concepts - report.unused.length),
      }),
      parts.table(report.languages, {
        Language: (row) => languageName(row.lang),
        "Documents with a concept": (row) => share(row.documents_with_concepts, row.documents),
        "Concepts used": (row) => share(row.concepts_used, report.concepts),
      }),
    ),
    section("Coverage by branch", report.branches, {
      Branch: concept("top"),
      "Concepts used": (row) => share(row.concepts_used, row.concepts),
      ...evidence,
    }),
    section("Unused concepts", report.unused, {
      Concept: (row) => parts.conceptLink(vocab, row, { lang }),
    }),
    section("Words missing from the vocabulary", report.unnamed_terms, gap),
    section("Phrases missing from the vocabulary", report.unnamed_phrases, gap),
    section("Proposed broader links", report.broader, link),
    section("Proposed related links", report.related, link),
    section("Siblings with low cohesion", report.loose_groups, {
      Parent: concept("parent"),
      "#SSA": (row) => fixed(row.ssa),
      "Fits least": concept("least_fitting"),
      ...evidence,
    }),
    section("Labels that match too often", report.greedy_labels, {
      Label: (row) => own(row.label, row.lang),
      Concept: concept("concept"),
      ...evidence,
    }),
  ];
}
