import random
from types import SimpleNamespace

import pytest

from reglet.correction import train_corrector

WORDS = """the old miller walked with his daughter through the wet meadow where swallows were hunting and
every window showed a small warm light while somebody was singing about winter weather""".split()  # noqa: SIM905
FOREIGN = "kun talwi tuli niin järwi jäätyi ja kylän lapset luistelivat mäen alla myöhään iltaan".split()  # noqa: SIM905
MISTAKES = (("w", "m"), ("h", "b"), ("m", "rn"), (" ", ""), ("e", "e "))


def sentences(count, seed, words=WORDS):
    chance = random.Random(seed)
    return [" ".join(chance.choices(words, k=6)) for _ in range(count)]


def misread(lines, seed=0):
    """An engine that confuses letters, loses and adds spaces, and writes the long s."""
    chance = random.Random(seed)
    read = []
    for line in lines:
        true, seen = chance.choice(MISTAKES)
        places = [at for at in range(1, len(line) - 1) if line[at] == true and line[at + 1] != " "]
        at = chance.choice(places) if places else None
        read.append((line if at is None else line[:at] + seen + line[at + 1 :]).replace("si", "ſi"))
    return read


@pytest.fixture(scope="session")
def corpus():
    true, unseen = sentences(300, 1), sentences(60, 2)
    return SimpleNamespace(
        pairs=list(zip(misread(true), true, strict=True))[:240],
        development=list(zip(misread(true), true, strict=True))[240:],
        true=unseen,
        read=misread(unseen),
        foreign=sentences(40, 3, FOREIGN),
    )


@pytest.fixture(scope="session")
def corrector(corpus):
    return train_corrector(corpus.pairs, corpus.development)
