"""`reglet train-corrector`: from files of ground truth and of recognised text to a corrector file."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from reglet.correction.corrector import Corrector
from reglet.correction.lexicon import Lexicon
from reglet.correction.settings import Method
from reglet.correction.storage import write_corrector
from reglet.correction.training import check_length, train_corrector
from reglet.correction.tuning import Pair
from reglet.errors import OutputError, UsageError
from reglet.evaluation.pairing import Source, pair_files
from reglet.files import Inputs, PathName, as_paths
from reglet.formats import document_name, read_pages
from reglet.formats.names import gather_documents, is_marked_truth
from reglet.text.placing import place


@dataclass
class Examples:
    pairs: list[Pair] = field(default_factory=list)
    #: Ground-truth files without recognised text, and recognised lines without ground truth.
    unpaired_files: int = 0
    unplaced_lines: int = 0


@dataclass(frozen=True)
class Training:
    corrector: Corrector
    examples: list[Examples]


def train_corrector_file(
    truth: PathName,
    ocr: PathName | None,
    output: PathName,
    *,
    development: tuple[PathName, PathName] | None = None,
    method: Method = "lines",
    lexicons: Inputs = (),
    texts: Inputs = (),
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Training:
    """Files pair by name, as in `reglet.evaluate`. Without `ocr`, only a language model is learnt."""
    target = Path(output)
    if target.is_dir() or not target.absolute().parent.is_dir():
        raise UsageError("is a folder, or lies in none", target, "Name a file in a folder that exists.")
    if target.exists() and not overwrite:
        raise OutputError("exists already", target, "Pass --overwrite to replace it.")
    lexicon, extra = Lexicon.read(as_paths(lexicons)), _true_lines(texts)
    examples = [
        Examples([(line, line) for line in _true_lines(truth)]) if ocr is None else read_examples(truth, ocr)
    ]
    examples += [read_examples(*development)] if development else []
    held_out = examples[1].pairs if development else None
    corrector = train_corrector(
        examples[0].pairs, held_out, method=method, lexicon=lexicon, text=extra, progress=progress
    )
    write_corrector(target, corrector)
    return Training(corrector, examples)


def read_examples(truth: PathName, ocr: PathName) -> Examples:
    """(read, true) lines. A page's lines are matched by their text, not by their order or place."""
    pairs = pair_files(Source(Path(truth)), [Source(Path(ocr))]).pairs
    pages = [(_lines(pair.truth), ocr_file) for pair in pairs if (ocr_file := pair.results[0])]
    check_length(line for true, _ in pages for line in true)  # Before the matching, which takes long.
    examples = Examples(unpaired_files=len(pairs) - len(pages))
    for true, ocr_file in pages:
        read = _lines(ocr_file)
        if len(true) == 1 and len(read) <= 1:
            examples.pairs.append(("".join(read), true[0]))
        else:
            found = place("\n".join(true), read).texts
            examples.pairs += [(line, text) for line, text in zip(read, found, strict=True) if text]
            examples.unplaced_lines += found.count(None)
    return examples


def _true_lines(paths: Inputs) -> list[str]:
    """One file for each page: NAME.txt beside NAME.gt.txt is an engine's text."""
    files = sorted(gather_documents(as_paths(paths)), key=is_marked_truth)
    pages = {(file.parent, document_name(file)): file for file in files}
    return [line for file in pages.values() for line in _lines(file)]


def _lines(path: Path) -> list[str]:
    return [line.text for page in read_pages(path, words=False) for line in page.lines if line.text]
