"""A corpus's set measures."""

from kosgraph.service.api.handle import Handle


class SetQuestions(Handle):
    pass
