"""The coordinator's part in each page: skipping it, or sending it out and writing what comes back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import NamedTuple

from reglet.batch.books import Books
from reglet.batch.destination import Destination
from reglet.batch.downloads import Downloads
from reglet.batch.executor import Batches, Executor
from reglet.batch.kept import Kept, load_page, packed_page
from reglet.batch.layouts import Layouts
from reglet.batch.outcome import Outcome
from reglet.batch.plan import Entry, Plan
from reglet.batch.sources import Source
from reglet.batch.stamps import Stamp, content_of, digest, state_of
from reglet.batch.tasks import Findings, Job, PageResult, PageTask, read_pages
from reglet.errors import InputError, ModelError, OutputError, RegletError, UsageError
from reglet.files import DiskFullError

#: These would befall every page alike.
_ENDS_THE_RUN = (ModelError, UsageError, DiskFullError)
#: Each step of reading runs on all of a batch in turn, which keeps its code in the CPU's cache.
_LINES_IN_A_BATCH = 192


class _Sent(NamedTuple):
    entry: Entry
    stamp: Stamp


@dataclass
class Reading:
    plan: Plan
    job_for: Callable[[Source], Job]
    target: Destination | None
    downloads: Downloads
    books: Books | None
    layouts: Layouts | None

    def outcomes(self, executor: Executor, time_limit: float, cores: int) -> Iterator[Outcome]:
        """`cores` that the last pages may share, when others fall idle."""
        batches = Batches[_Sent, PageTask, PageResult](executor, read_pages, time_limit)
        rounds = ceil(self.plan.total / (executor.slots * _LINES_IN_A_BATCH)) or 1
        lines_in_a_batch = ceil(self.plan.total / (executor.slots * rounds))
        last_job = None
        for entry in self.plan.pages():
            job = self.job_for(entry.source)
            try:
                layout = self.layouts.of(entry) if self.layouts and not entry.source.error else None
                stamp = self._stamp(entry, job, layout)
                done = self._skipped(entry, job, stamp)
                if not done:
                    self._prepare(entry, job, stamp, layout)
            except RegletError as error:
                done = self._outcome(entry, error)
            if done:
                yield done
                continue
            if job is not last_job:
                batches.flush()
                last_job = job
            source, threads = entry.source, max(1, cores // (self.plan.total - entry.number))
            path = self.downloads.path_of(entry)
            task = PageTask(job, path, stamp.state, source.frame, entry.name, threads, layout)
            size = lines_in_a_batch if job.settings.lines else 1
            for finished in batches.add(_Sent(entry, stamp), task, size):
                yield self._delivered(*finished)
        for finished in batches.finish():
            yield self._delivered(*finished)

    def _stamp(self, entry: Entry, job: Job, layout: Path | None) -> Stamp:
        source = entry.source
        if source.error:
            raise source.error
        # A PDF's page is rendered no larger than the limit.
        limit = source.location.lower().endswith(".pdf") and float(job.settings.max_megapixels)
        layout_content = layout and content_of(layout, state_of(layout))
        recipe = digest(job.recipe, source.frame, source.addresses, limit, layout_content)
        if source.addresses:
            return Stamp(source.document.location, recipe)
        return Stamp(source.location, recipe, state_of(source.location) if self.target else "")

    def _skipped(self, entry: Entry, job: Job, stamp: Stamp) -> Outcome | None:
        if not (target := self.target):
            return None
        records = target.finished(entry.name, stamp, job.suffixes)
        kept = None
        if job.keeps_page:
            stated = (Kept(*record.details["kept"]) for record in records if record.details.get("kept"))
            kept = next((kept for kept in stated if packed_page(target.folder, kept)), None)
        if not records or (job.keeps_page and not kept):
            return None
        outcome = self._outcome(entry)
        outcome.skipped, outcome.findings = True, Findings(*records[0].details["findings"])
        if kept and job.returns_page:
            outcome.page = load_page(target.folder, kept)
            outcome.notices = outcome.page.notices
        if kept and self.books:
            if entry.source.addresses and self.books.need_scans(entry):
                self.downloads.fetch(entry)
            self.books.add(entry, kept)
        return outcome

    def _prepare(self, entry: Entry, job: Job, stamp: Stamp, layout: Path | None) -> None:
        if target := self.target:
            target.guard(entry.name, stamp, job.suffixes, layout)
        if entry.source.addresses:
            self.downloads.fetch(entry)

    def _delivered(self, sent: _Sent, result: PageResult | RegletError) -> Outcome:
        entry, target = sent.entry, self.target
        self.downloads.release(entry, isinstance(result, InputError))
        if isinstance(result, RegletError):
            return self._outcome(entry, result)
        outcome = self._outcome(entry)
        try:
            if target:
                kept = target.keep(result.packed) if result.packed else None
                details = {"content": result.scan_content, "findings": result.findings, "kept": kept}
                outcome.files = target.write(entry.name, sent.stamp, result.contents, **details)
                if kept and self.books:
                    self.books.add(entry, kept)
        except OutputError as error:
            outcome = self._outcome(entry, error)
        outcome.page, outcome.notices = result.page, result.notices
        outcome.findings, outcome.cpu_seconds = result.findings, result.cpu_seconds
        return outcome

    def _outcome(self, entry: Entry, error: RegletError | None = None) -> Outcome:
        if isinstance(error, _ENDS_THE_RUN):
            raise error
        scan, source = self.downloads.path_of(entry), entry.source
        return Outcome(
            entry.number, self.plan.total, scan, source.frame, entry.name, error and _placed(error, source)
        )


def _placed(error: RegletError, source: Source) -> RegletError:
    """The error with its file and page named."""
    if isinstance(error, OutputError):
        return error
    cause = error.cause
    if error.file and str(error.file) != source.location and (source.addresses or source.error):
        cause = f"{error.file} {cause}"
    if source.number:
        cause = f"page {source.number}: {cause}"
    return type(error)(cause, source.location, error.advice)
