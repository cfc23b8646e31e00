"""A corpus's search."""

from kosgraph.service.api.handle import Handle


class SearchQuestions(Handle):
    pass
