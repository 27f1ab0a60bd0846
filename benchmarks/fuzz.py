"""Give Reglet's readers changed copies of sound files, and follow what they read through the commands.

    python benchmarks/fuzz.py FORMATS [KIND...] [--seconds 10] [--seed 0] [--keep DIR]

FORMATS has a folder of samples for each format, and xsd/. Anything but a result or a RegletError is a
fault, and so are invalid output, a round of over 5 CPU seconds, and running out of 4 GB. Nothing is
fetched: manifests are only parsed. Needs a Unix.
"""

import argparse
import logging
import resource
import shutil
import signal
import time
import traceback
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from fuzz_samples import PACKAGE, Sample, Samples

import reglet


def give_up(*_: object) -> None:
    raise KeyboardInterrupt("too slow")  # No handler of errors catches this.


def faults_of(sample: Sample, file: Path) -> Iterator[tuple[str, str]]:
    """The place and the message of each."""
    for step in sample.steps:
        signal.setitimer(signal.ITIMER_PROF, 5)
        try:
            with suppress(reglet.RegletError):
                step(file)
        except (Exception, KeyboardInterrupt) as error:
            if not error.args and isinstance(error, KeyboardInterrupt):
                raise
            frames = traceback.extract_tb(error.__traceback__)
            last = [
                frame
                for frame in frames
                if frame.filename.startswith((str(PACKAGE), str(Path(__file__).parent)))
            ][-1]
            place = f"{Path(last.filename).name}:{last.lineno}"
            yield place + str(error)[8:50] * isinstance(error, AssertionError), repr(error)[:200]
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)


def main() -> None:
    kinds = [name for name in vars(Samples) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("formats", type=Path)
    parser.add_argument("kinds", nargs="*", default=kinds, help=", ".join(kinds))
    parser.add_argument("--seconds", type=float, default=10, help="of CPU, for each kind")
    parser.add_argument("--seed", default="0")
    parser.add_argument("--keep", type=Path, help="a folder for the first file that shows each fault")
    options, seen = parser.parse_args(), set()
    signal.signal(signal.SIGPROF, give_up)
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    logging.disable()
    warnings.simplefilter("error", RuntimeWarning)
    for kind in options.kinds:
        with TemporaryDirectory() as scratch:
            samples = list(getattr(Samples(options.formats, folder := Path(scratch)), kind)())
            rounds, end = 0, time.process_time() + options.seconds
            while time.process_time() < end:
                rng, rounds = Random(f"{options.seed} {kind} {rounds}"), rounds + 1
                sample = rng.choice(samples)
                (file := folder / sample.name).parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(sample.change(sample.content, rng))
                file.with_stem("sound").write_bytes(sample.content)
                shutil.rmtree(folder / "out", ignore_errors=True)
                for place, message in faults_of(sample, file):
                    if place not in seen:
                        seen.add(place)
                        print(f"{kind}-{rounds}-{file.name}: {place}: {message}", flush=True)
                        if options.keep:
                            shutil.copy(file, options.keep / f"{kind}-{rounds}-{file.name}")
            print(f"{kind}: {rounds} rounds", flush=True)
    raise SystemExit(bool(seen))


if __name__ == "__main__":
    main()
