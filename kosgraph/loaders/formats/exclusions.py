"""Read a table of exclusions."""

from kosgraph.errors import InputError, listed
from kosgraph.loaders.formats.files import FilePath
from kosgraph.loaders.formats.tables import find_table, first_cells
from kosgraph.ontology.exclusions import ExclusionRule
from kosgraph.ontology.table import restored
from kosgraph.text.languages import language_of

COLUMNS = ("label", "lang", "concept", "form")


def read_exclusions(path: FilePath, encoding: str | None) -> list[tuple[int, ExclusionRule]]:
    """Return each row's line number and rule. The concept may still be a label."""
    table = find_table(path, encoding, lambda names: "label" in names)
    if table is None:
        raise InputError(
            f"{path} needs a header with the column label, and optionally lang, concept and form. "
            f"It starts with: {listed(first_cells(path, encoding))}."
        )
    rules = []
    for line, row in table.records():
        text, lang, concept, form = (restored(row.get(name, "").strip()) for name in COLUMNS)
        try:
            if not text:
                raise InputError("the label is empty.")
            rules.append((line, ExclusionRule(text, lang and language_of(lang), concept, form)))
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
    return rules
