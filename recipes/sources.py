"""The list of public sources, and getting them. Usage: python -m recipes.sources WORK"""

import subprocess
import sys
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    repository: str
    commit: str
    use: str
    licence: str
    credit: str
    take: Sequence[str] = ()
    never: Sequence[str] = ()
    weight: float = 1.0
    habits: Sequence[str] = ()

    @property
    def name(self) -> str:
        return "+".join([self.repository, *self.take[:1]]).replace("/", "+")

    def folder(self, work: Path) -> Path:
        return work / "src" / self.repository.replace("/", "+")

    def files(self, work: Path, pattern: str, *, reserved: bool = False) -> list[Path]:
        """The files to train on or, with `reserved`, those kept for testing."""
        folder = self.folder(work)

        def wanted(path: Path) -> bool:
            relative = path.relative_to(folder).as_posix()
            taken = not self.take or any(fragment in relative for fragment in self.take)
            return taken and reserved == any(fragment in relative for fragment in self.never)

        return sorted(filter(wanted, folder.rglob(pattern)))


def sources(*uses: str) -> list[Source]:
    listed = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))["source"]
    return [Source(**entry) for entry in listed if not uses or entry["use"] in uses]


def download(source: Source, work: Path) -> None:
    folder = source.folder(work)
    if folder.exists():
        return
    partial = folder.with_name(folder.name + ".part")
    partial.mkdir(parents=True, exist_ok=True)
    address = f"https://github.com/{source.repository}"
    for command in (["init"], ["fetch", "--depth=1", address, source.commit], ["checkout", "FETCH_HEAD"]):
        subprocess.run(["git", *command], cwd=partial, check=True)
    partial.rename(folder)


if __name__ == "__main__":
    for listed_source in sources():
        download(listed_source, Path(sys.argv[1]))
