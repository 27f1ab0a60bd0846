"""`reglet regularise`: copies of ground truth that follow one transcription convention."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path

from reglet.editing import Document, open_document
from reglet.files import Inputs, as_paths
from reglet.formats.copies import FileResult, OutputFolder
from reglet.formats.names import gather_documents
from reglet.groundtruth.alphabet import Alphabet
from reglet.text.normalisation import load_profile


@dataclass
class RegularisedFile(FileResult):
    lines: int = 0
    changed_lines: int = 0


@dataclass
class Regularisation:
    files: list[RegularisedFile] = field(default_factory=list)
    alphabet: Alphabet = field(default_factory=Alphabet)
    notices: list[str] = field(default_factory=list)


def regularise(
    inputs: Inputs,
    output: str | PathLike[str] | None = None,
    profile: str | PathLike[str] = "raw",
    *,
    overwrite: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Regularisation:
    """Apply a normalisation profile to text, PAGE and ALTO files. Without `output`, only report."""
    rules, result = load_profile(profile), Regularisation()
    if rules.join_hyphenated:
        result.notices.append("Broken words were not joined: a line's text must stay with its picture.")
    # A comparison may forgive a letter that it does not know. Ground truth must not lose it.
    convert = lru_cache(maxsize=1 << 16)(
        replace(rules, join_hyphenated=False, drop_private_use=False).normalise
    )
    files = gather_documents(as_paths(inputs))
    folder = None if output is None else OutputFolder.for_copies(Path(output), files, overwrite=overwrite)
    unknown: Counter[str] = Counter()
    for file, named in files.items():
        result.files.append(outcome := RegularisedFile(file))
        with outcome.guarded(named=named):
            document = open_document(file)
            before = [line.text for line in document.lines]
            after = [convert(text) for text in before]
            if folder:
                folder.write({file.name: _converted(document, convert)}, outcome)
            outcome.lines, outcome.changed_lines = len(before), sum(map(str.__ne__, before, after))
            result.alphabet.add(file, before, after)
            unknown.update(rules.dropped_characters("".join(after)))
        progress(len(result.files), len(files))
    if unknown:
        listed = ", ".join(f"U+{ord(character):04X}" for character in sorted(unknown))
        result.notices.append(f"Private-use characters that the profile has no rule for were kept: {listed}.")
    return result


def _converted(document: Document, convert: Callable[[str], str]) -> bytes:
    document.respell(convert)
    # ALTO has only words, so a rule that reaches across a space needs a look at the whole line.
    document = document.reopened()
    for line in document.lines:
        if (text := convert(line.text)) != line.text:
            document.rewrite(line, text, keep_former=False)
    return document.content()
