"""Lines trained per CPU second, beside kraken. Usage: python benchmarks/training_speed.py KETOS LINES

KETOS is kraken's `ketos` program, installed apart, and LINES a folder of line pairs. Both train from scratch
with their defaults on one thread, for a short and for a longer run. The difference leaves out start-up.
"""

import os
import sys
import tempfile
from pathlib import Path

from compare import measure

from reglet.model_file import read_model

_HELD_OUT = 0.1


def main() -> None:
    ketos, lines = sys.argv[1], Path(sys.argv[2])
    os.environ["OMP_NUM_THREADS"] = "1"
    pictures = sorted(path for path in lines.iterdir() if not path.name.endswith(".txt"))
    count = round(len(pictures) * (1 - _HELD_OUT))
    with tempfile.TemporaryDirectory() as work:
        runs = {
            "kraken": (
                (1, 3),
                lambda n: [
                    ketos,
                    "train",
                    "-f",
                    "path",
                    "-q",
                    "fixed",
                    "-N",
                    n,
                    "-o",
                    f"{work}/k{n}",
                    *pictures,
                ],
            ),
            "Reglet": (
                (10, 50),
                lambda n: [
                    sys.executable,
                    "-m",
                    "reglet",
                    "train",
                    lines,
                    "--from-scratch",
                    "--epochs",
                    n,
                    "-o",
                    f"{work}/r{n}",
                ],
            ),
        }
        rates = {}
        for name, ((few, many), command) in runs.items():
            short, long = (measure(command(epochs)).cpu for epochs in (few, many))
            lines_seen = (many - few) * count
            if name == "Reglet":
                # It may stop early, so its own count is taken.
                first, second = (read_model(Path(work, f"r{n}")).card["training"] for n in (few, many))
                lines_seen = second["lines_seen"] - first["lines_seen"]
            rates[name] = lines_seen / (long - short)
            print(
                f"{name}: {few} and {many} epochs in {short:.0f} and {long:.0f} s: {rates[name]:.1f} lines/s"
            )
    print(f"{rates['Reglet'] / rates['kraken']:.1f} times kraken's speed")


if __name__ == "__main__":
    main()
