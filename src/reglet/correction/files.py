"""`reglet correct`: corrected copies of text, PAGE and ALTO files, and the way back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from reglet.correction.corrector import Corrector
from reglet.correction.layer import SUFFIX, layer_content, read_layer
from reglet.correction.likeness import Verdict
from reglet.correction.storage import read_corrector
from reglet.editing import Document, open_document
from reglet.errors import UsageError
from reglet.files import Inputs, as_paths
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.names import gather_documents, is_marked_truth

# A file with fewer characters says too little about itself, and is judged together with the other such files.
_ENOUGH_TO_JUDGE = 600


@dataclass
class CorrectedFile(FileResult):
    lines: int = 0
    changed_lines: int = 0
    verdict: Verdict | None = None
    #: The IDs of lines that were left alone because a person has worked on them.
    human_lines: list[str] = field(default_factory=list)


def correct(
    inputs: Inputs,
    output: str | PathLike[str],
    corrector: Corrector | str | PathLike[str],
    *,
    force: bool = False,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[CorrectedFile]:
    """Write a corrected copy of each file to `output`, and beside it the layer that `undo` needs."""
    files = gather_documents(as_paths(inputs))
    model = corrector if isinstance(corrector, Corrector) else read_corrector(corrector)
    folder = OutputFolder.for_copies(Path(output), files, overwrite=overwrite)
    results = [CorrectedFile(file) for file in files]
    short: list[tuple[CorrectedFile, Document]] = []
    for number, result in enumerate(results, 1):
        with result.guarded(named=files[result.file]):
            if is_marked_truth(result.file) and not files[result.file]:
                result.skipped = "it is ground truth"
                continue
            document = open_document(result.file)
            if sum(len(line.text) for line in document.lines) < _ENOUGH_TO_JUDGE:
                short.append((result, document))
            else:
                _correct_together([(result, document)], model, force, folder)
        progress(number - len(short), len(results))
    _correct_together(short, model, force, folder)
    return results


def undo(
    inputs: Inputs,
    output: str | PathLike[str],
    *,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[CorrectedFile]:
    """Write copies of corrected files without their corrections. Lines edited since then stay as they are."""
    files = gather_documents(as_paths(inputs))
    if not any(file.with_name(file.name + SUFFIX).exists() for file in files):
        advice = f"Each corrected file NAME needs its NAME{SUFFIX} beside it."
        raise UsageError("there are no corrections to undo", advice=advice)
    folder = OutputFolder.for_copies(Path(output), files, overwrite=overwrite)
    results = []
    for file, named in files.items():
        results.append(result := CorrectedFile(file))
        with result.guarded(named=named):
            document = open_document(file)
            lines = {line.id: line for line in document.lines}
            result.lines = len(lines)
            for change in read_layer(file):
                line = lines.get(change.line)
                if line and line.text == change.after and not document.is_human(line):
                    document.restore(line, change)
                    result.changed_lines += change.before != change.after
                else:
                    result.human_lines.append(change.line)
            folder.write({file.name: document.content()}, result)
        progress(len(results), len(files))
    return results


def _correct_together(
    opened: Sequence[tuple[CorrectedFile, Document]], corrector: Corrector, force: bool, folder: OutputFolder
) -> None:
    open_lines = [[line for line in document.lines if not document.is_human(line)] for _, document in opened]
    review = corrector.review([line.text for lines in open_lines for line in lines], force=force)
    texts = iter(review.lines)
    for (result, document), lines in zip(opened, open_lines, strict=True):
        result.lines, result.verdict = len(document.lines), review.verdict
        result.human_lines = [line.id for line in document.lines if document.is_human(line)]
        changed = [(line, text) for line, text in zip(lines, texts, strict=False) if text != line.text]
        result.changed_lines, layer = len(changed), result.file.name + SUFFIX
        with result.guarded():
            for line, text in changed:
                document.rewrite(line, text)
            contents = {result.file.name: document.content()}
            # An earlier run's layer must not outlive its corrections.
            if result.changed_lines or (folder.folder / layer).exists():
                contents = {layer: layer_content(document.changes())} | contents
            folder.write(contents, result)
