"""Whole books and issues, bound by the workers from the kept pages once all are read."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reglet.batch.binding import Binding, Part, bind
from reglet.batch.destination import Destination
from reglet.batch.downloads import Downloads
from reglet.batch.executor import Executor
from reglet.batch.jobs import Jobs
from reglet.batch.kept import Kept
from reglet.batch.plan import Entry, Plan
from reglet.batch.scratch import Scratch
from reglet.batch.stamps import Stamp, content_of, digest, state_of
from reglet.errors import OutputError, RegletError
from reglet.files import DiskFullError, replace_file, write_error
from reglet.page import Notice


class BookOutcome(NamedTuple):
    path: Path
    error: RegletError | None = None
    notices: tuple[Notice, ...] = ()


class Books:
    def __init__(self, target: Destination, scratch: Scratch, downloads: Downloads) -> None:
        self._target, self._database, self._downloads = target, scratch, downloads
        scratch.execute("CREATE TABLE kept (page INTEGER PRIMARY KEY, start, length, checksum)")

    def need_scans(self, entry: Entry) -> bool:
        return bool({"pdf", "mets"} & set(self._target.output.book_formats(entry.source.document.kind)))

    def add(self, entry: Entry, kept: Kept) -> None:
        self._database.execute("INSERT INTO kept VALUES (?, ?, ?, ?)", (entry.number, *kept))

    def outcomes(
        self, plan: Plan, executor: Executor, jobs: Jobs, image_group: str | None
    ) -> Iterator[BookOutcome]:
        unfinished = set()
        try:
            for binding in self._bindings(plan, jobs, image_group):
                try:
                    is_due = self._begin(binding)
                except OutputError as error:
                    yield _failed(binding, error)
                    continue
                if is_due:
                    unfinished.add(binding.partial)
                    executor.submit(binding, bind, binding)
                else:
                    yield _bound(binding, [])
                for done, result in executor.collect():
                    yield self._finish(done, result, unfinished)
            for done, result in executor.collect(everything=True):
                yield self._finish(done, result, unfinished)
        finally:
            for path in unfinished:
                with suppress(OSError):
                    path.unlink()

    def _bindings(self, plan: Plan, jobs: Jobs, image_group: str | None) -> Iterator[Binding]:
        target = self._target
        for name, first, entries in plan.books():
            document = first.document
            formats = target.output.book_formats(document.kind)
            listed = list(map(self._part, entries)) if formats else []
            if not (parts := [part for part in listed if part]):
                continue
            mets = document.kind == "mets" and content_of(
                Path(document.location), state_of(document.location)
            )
            pages = [(part.kept, part.name, part.mets_page, part.label) for part in parts]
            stamp = Stamp(document.location, digest(document.title, mets, pages))
            missing, limit = len(listed) - len(parts), jobs.job_for(first).settings.max_megapixels
            for form in formats:
                tag = digest(target.tag, name, form)
                yield Binding(
                    document, parts, missing, form, image_group, limit, target.folder, name, stamp, tag
                )

    def _part(self, entry: Entry) -> Part | None:
        query = "SELECT start, length, checksum FROM kept WHERE page = ?"
        if not (kept := self._database.execute(query, [entry.number]).fetchone()):
            return None
        source, scan = entry.source, Path(self._downloads.path_of(entry))
        return Part(Kept(*kept), entry.name, scan, source.frame, source.mets_page, source.label)

    def _begin(self, binding: Binding) -> bool:
        """Whether it has to be written."""
        target, name, suffix = self._target, binding.name, binding.suffix
        if target.finished(name, binding.stamp, [suffix]):
            return False
        target.guard(name, binding.stamp, [suffix])
        earlier = next((record for record in target.ledger.records(name) if suffix in record.checksums), None)
        if earlier and binding.missing > earlier.details.get("missing", 0) and binding.path.exists():
            raise OutputError("was left as it is, as pages of it failed", binding.path, "Mend these first.")
        target.announce(name, binding.stamp, {}, tag=binding.tag)
        return True

    def _finish(
        self, binding: Binding, result: tuple[int, list[Notice]] | RegletError, unfinished: set[Path]
    ) -> BookOutcome:
        try:
            if isinstance(result, RegletError):
                return _failed(binding, result)
            checksum, notices = result
            self._target.guard(binding.name, binding.stamp, [binding.suffix])
            self._target.announce(
                binding.name, binding.stamp, {binding.suffix: checksum}, missing=binding.missing
            )
            replace_file(binding.partial, binding.path)
            return _bound(binding, notices)
        except OSError as error:
            return _failed(binding, write_error(error, binding.path))
        except OutputError as error:
            return _failed(binding, error)
        finally:
            unfinished.discard(binding.partial)
            with suppress(OSError):
                binding.partial.unlink()


def _bound(binding: Binding, notices: list[Notice]) -> BookOutcome:
    if not binding.missing:
        return BookOutcome(binding.path, None, tuple(notices))
    cause = f"lacks {binding.missing} of its {binding.missing + len(binding.parts)} pages, which failed"
    return BookOutcome(
        binding.path, OutputError(cause, binding.path, "Mend these, and run the command again.")
    )


def _failed(binding: Binding, error: RegletError) -> BookOutcome:
    if isinstance(error, DiskFullError):
        raise error
    if error.file != binding.path:
        error = OutputError(f"was not written: {error}", binding.path)
    return BookOutcome(binding.path, error)
