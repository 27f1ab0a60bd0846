"""Text for synthetic lines: transcriptions from the public sources, and words drawn by their frequency."""

import random
import re
import unicodedata
from itertools import accumulate
from pathlib import Path

import wordfreq

from recipes import real_data
from recipes.convention import conventional
from recipes.sources import sources
from reglet.errors import RegletError
from reglet.formats import read_page

_PAGES_PER_SOURCE = 900
_QUOTES = {"en": "“”", "fr": "«»", "it": "«»", "es": "«»", "ru": "«»", "sv": "””", "fi": "””"}


def page_texts(path: Path) -> list[str]:
    try:
        texts = [conventional(line.text) for line in read_page(path, words=False).lines]
    except RegletError:
        return []
    return [text for text in texts if text and len(text) > 3]


def transcribed_lines(work: Path) -> dict[str, list[str]]:
    """Lines by rough language: de, pl, cs, en, early (Latin and French), el and ru."""
    rng = random.Random(0)
    found: dict[str, list[str]] = {name: [] for name in ("de", "pl", "cs", "en", "early", "el", "ru")}
    for source in sources("text"):
        files = source.files(work, "*.xml")
        kinds = {"-pol": "pl", "-bhl": "en", "czech": "cs", "digi-gt": "early"}
        kind = next((kind for ending, kind in kinds.items() if source.repository.endswith(ending)), "de")
        for path in rng.sample(files, min(len(files), _PAGES_PER_SOURCE if kind in ("en", "pl") else 110)):
            found[kind] += page_texts(path)
    reused = {"Paul": "early", "cremma": "early", "greek": "el", "commentaries": "el", "mary-lev": "ru"}
    for source in sources("lines", "pages"):
        for fragment, kind in reused.items():
            if fragment in source.repository:
                found[kind] += [line.text for line in real_data.load(source, work)[0]]
    return found


class Babbler:
    """Lines of one language's words in no order, punctuated as prose is."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._words = [
            word for word in wordfreq.top_n_list(language, 30_000) if re.fullmatch(r"[^\W\d]+('\w)?", word)
        ]
        # Flatter than Zipf's law, so that rare letter pairs are seen too.
        self._weights = list(accumulate((rank + 3) ** -0.9 for rank in range(len(self._words))))

    def line(self, rng: random.Random) -> str:
        words, capital = [], rng.random() < 0.2
        opening, closing = _QUOTES.get(self._language, "„“")
        for word in rng.choices(self._words, cum_weights=self._weights, k=rng.randint(2, 10)):
            if capital or rng.random() < 0.12 or word == "i":
                word = word.capitalize()
            if rng.random() < 0.04:
                word = _figure(rng)
            if rng.random() < 0.05:
                word = rng.choice(
                    [
                        f"{opening}{word}",
                        f"{word}{closing}",
                        f"{word},{closing}",
                        f"{word}.{closing}",
                        f"({word})",
                    ]
                    + [f"'{word}'", f"[{word}]", f"{word}—{rng.choice(self._words)}", f"{word} —", f"{word}*"]
                    + [f"{word}-{rng.choice(self._words)}"] * 2
                    + [f"¿{word}?", f"¡{word}!"] * 2 * (self._language == "es")
                )
            stop = rng.choices(["", ",", ".", ";", ":", "!", "?"], [80, 10, 6, 1.5, 1, 0.7, 0.7])[0]
            capital = stop in (".", "!", "?")
            words.append(word + stop)
        text = " ".join(words)
        if rng.random() < 0.2 and text[-4:].isalpha():
            text = text[:-2] + "-"
        if self._language == "ru":
            text = re.sub(r"(?<=[бвгдзклмнпрстх])\b", "ъ", re.sub("и(?=[аеиоюяй])", "і", text))
            text = re.sub("е", lambda _: rng.choice("еееѣ"), text)
        return unicodedata.normalize("NFD", text)


def _figure(rng: random.Random) -> str:
    number = str(rng.randrange(10 ** rng.randint(1, 4)))
    roman = rng.choice(["", "X", "XX", "L", "XL", "C", "MDC"]) + rng.choice(
        ["I", "II", "III", "IV", "V", "VI", "IX"]
    )
    forms = [
        number,
        number,
        str(rng.randint(1450, 1940)),
        roman,
        f"{number},{rng.randrange(1000):03}",
        f"{number})",
    ]
    rare = [
        f"§ {number}",
        f"£{number}",
        f"${number}",
        f"{number}%",
        f"{number}½",
        f"{number}°",
        "&",
        "&c.",
        "†",
    ]
    return rng.choice(
        forms if rng.random() < 0.8 else [*rare, f"{number}¼", f"{number}¾", "+", "=", f"{number}/2"]
    )


def with_furniture(text: str, rng: random.Random) -> str:
    """The text as a note, a heading or an entry of a list; or in its place a page's number or signature."""
    number, capital = str(rng.randrange(1, 10 ** rng.randint(1, 3))), rng.choice("ABCDEFGHIKLMNOPQRSTUVWXZ")
    mark = rng.choice(
        ["*)", "**)", "***)", "†)", "††)", "*", "(*)", f"{number[0]})", f"({number[0]})", "a)", "(b)"]
    )
    few = " ".join(text.split()[: rng.randint(1, 3)])
    figures = " ".join(_figure(rng) for _ in range(rng.randint(1, 5)))
    forms = [
        *(
            number,
            f"— {number} —",
            f"— {number} —",
            f"({number})",
            f"[{number}]",
            f"{number}.",
            capital,
            capital,
        ),
        *(f"{capital} {number[0]}", f"{capital} {rng.choice(['ij', 'iij', 'iiij', 'v'])}", f"{number} {few}"),
        *(
            f"{mark} {text}",
            f"{mark} {few}",
            text.replace(" ", f"{mark} ", 1),
            text.replace(" ", f" {mark} ", 1),
        ),
        *(
            few,
            few,
            few,
            f"{few} {number}",
            f"{few}{'.' * rng.randint(3, 9)} {number}",
            f"Nr. {number}",
            figures,
        ),
        *(
            figures,
            f"{few} {figures}",
            f"{few} {number}—{int(number) + rng.randrange(99)}",
            f"„{few}!“ — „{few}",
        ),
    ]
    return rng.choice(forms)


def with_greek(text: str, greek: str, rng: random.Random) -> str:
    """The text with a Greek word or two quoted in it."""
    words, quotable = text.split()[:7], [word for word in greek.split() if re.match("[α-ωΑ-Ω]", word)]
    place, start = rng.randint(0, len(words)), rng.randrange(len(quotable) or 1)
    return " ".join(words[:place] + quotable[start : start + rng.randint(1, 3)] + words[place:])


def with_old_forms(text: str, rng: random.Random, blackletter: bool) -> str:
    """The text as an early compositor would have spelt it."""
    if "ſ" not in text:
        # Round s also ends the parts of compounds, so its place must never be enough to tell the two apart.
        text = re.sub(r"s(?=[^\W\d])", lambda _: "ſ" if rng.random() < 0.9 else "s", text)
    if blackletter and rng.random() < 0.3:
        text = re.sub("(?<=[aou])\u0308", "\u0364", text)
    return text
