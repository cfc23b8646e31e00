"""The ranking signals: each one scores documents for a query and explains its scores.

To add a signal, write a module in this package and add the module's name to `SignalName`. The
module defines `open_signals(context, language)`, which returns its `base.Signal` objects for
queries in that language. It may also define `query_languages(context)`, which returns languages
that a query may have in addition to those of the corpus and its vocabularies.

A module is imported by the first search that uses it.
"""

from typing import Literal, TypeAlias, get_args

SignalName: TypeAlias = Literal["words", "angles"]

SIGNALS: list[str] = list(get_args(SignalName))
