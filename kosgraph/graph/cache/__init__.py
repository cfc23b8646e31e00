"""Values derived from the graph, in memory and on disk. Deleting them changes no answer."""

from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar, cast

from kosgraph import deadline
from kosgraph.graph.cache.activity import activity
from kosgraph.graph.cache.disk import Disk
from kosgraph.graph.cache.encoding import fingerprint_of
from kosgraph.graph.cache.keys import Key, Source, digest
from kosgraph.graph.cache.memo import Memo, Slot
from kosgraph.graph.cache.memory import MemoryBudget
from kosgraph.graph.catalog import Catalog
from kosgraph.settings import positive_number

__all__ = ["Cache", "Key", "Memo", "digest", "fingerprint_of"]

T = TypeVar("T")

# After fewer changes than this, patching again is faster than writing the file.
_CHANGES_WORTH_A_SAVE = 500


class Cache:
    def __init__(self, folder: Path) -> None:
        self._values = Memo()
        self._memory = MemoryBudget(self._values, _budget("KOSGRAPH_CACHE_MEMORY_MB"))
        self._disk = Disk(folder, _budget("KOSGRAPH_CACHE_DISK_MB"))
        self._catalog: Catalog | None = None

    @property
    def memory_size(self) -> int:
        """The estimated bytes in memory, as of the last probe."""
        return self._memory.size

    def memo(self, key: Key, version: str, build: Callable[[], T]) -> T:
        """Return this version of a value from memory, or build it. Threads share one build."""
        return self._values.get(key, build, version)

    def get(
        self,
        key: Key,
        version: str,
        kind: type[T],
        build: Callable[[], T],
        *,
        interruptible: bool = False,
    ) -> T:
        """Like `memo`, for a dataclass that is also kept on disk.

        A request's deadline does not stop the build, or a large corpus could never be served.
        Pass `interruptible` for a value that depends on the options of one question.
        """

        def load_or_build() -> T:
            with nullcontext() if interruptible else deadline.paused():
                value = self.load(key, kind, version)
                if value is None:
                    value = build()
                    self.save(key, value, version)
                return value

        return self.memo(key, version, load_or_build)

    def renew(
        self,
        key: Key,
        version: str,
        kind: type[T],
        update: Callable[[T | None], tuple[T, int | None]],
    ) -> T:
        """Like `get`, for a value that is quicker to patch than to build.

        `update` takes the latest version that there is, if any. It returns the new value and the
        number of changes that it made, or None for that number if it rebuilt the value.
        """

        def load_or_update() -> Slot:
            with deadline.paused():
                earlier = self._values.slots.get(key) or self._disk.load(key, kind)
                if earlier and earlier.version == version:
                    return earlier
                value, changes = update(earlier.value if earlier else None)
                if earlier and changes is not None:
                    unsaved = earlier.unsaved_changes + changes
                    if unsaved < _CHANGES_WORTH_A_SAVE:
                        return Slot(value, version, unsaved)
                self.save(key, value, version)
                return Slot(value, version)

        return cast("T", self._values.slot(key, version, load_or_update).value)

    def latest(self, key: Key, kind: type[T]) -> T | None:
        """Return the cached value regardless of its version."""
        slot = self._values.slots.get(key)
        if slot is None and (stored := self._disk.load(key, kind)):
            with activity.building():
                slot = self._values.slots.setdefault(key, stored)
        if slot:
            activity.note_use(slot)
        return cast("T", slot.value) if slot else None

    def load(self, key: Key, kind: type[T], version: str) -> T | None:
        stored = self._disk.load(key, kind, version)
        return cast("T", stored.value) if stored else None

    def save(self, key: Key, value: object, version: str) -> None:
        self._disk.save(key, value, version)

    def observe(self, catalog: Catalog) -> None:
        """Remove the values of dropped entries and enforce the budget. Called after every probe."""
        before = self._catalog
        if before is None or before.token != catalog.token:
            if before:  # the database was restored or emptied
                self._keep_only(set())
            self._disk.use_database(catalog.token)
            self._keep_only(set(catalog.entries))
        elif before is not catalog and before.entries.keys() != catalog.entries.keys():
            self._keep_only(set(catalog.entries))
        self._catalog = catalog
        if activity.begin_call():
            self._memory.trim_if_due()

    def forget(self, kind: str, name: str) -> None:
        """Remove all that was derived from something that this connection has just dropped."""
        if self._catalog:
            self._keep_only({source for source in self._catalog.entries if source != (kind, name)})

    def after_fork(self) -> None:
        """Call in a forked child, which has the parent's locks but not the threads holding them."""
        activity.builds_running.clear()
        self._memory.after_fork()

    def _keep_only(self, sources: set[Source]) -> None:
        for key in self._values.slots.copy():
            if not sources.issuperset(cast("Key", key).sources):
                self._values.slots.pop(key, None)
        self._memory.trim()
        self._disk.keep_only(sources)


def _budget(variable: str) -> float | None:
    megabytes = positive_number(variable)
    return None if megabytes is None else megabytes * 2**20
