"""Small changes to a file that keep its syntax, so that they reach the code behind the parser."""

import io
import json
import re
import zipfile
from copy import deepcopy
from random import Random
from typing import Any

from lxml import etree

NUMBERS = [
    "0",
    "-1",
    "1",
    "3",
    "0.5",
    "1,5",
    "1e-320",
    "99999",
    "999999999",
    "1e308",
    "9" * 40,
    "nan",
    "-inf",
]
SHAPES = [
    "0,0 0,0",
    "5,5",
    "0,0 90,90 90,0 0,90",
    "1,1 2,2 3,3",
    "0,0 999999999,0 9,999999999",
    "-9,-9 9,9 9",
]
TEXTS = [
    "",
    " ",
    "-",
    "a-",
    "\u0364",
    "\u00ad",
    "\u00a0",
    "\u2028",
    "א 1",
    "٣",
    "²",
    '<&"]]>',
    "~a/b",
    "x" * 300,
]
VALUES = [None, True, 0, -1, 2.5, 10**12, 10**400, 1e308, float("nan"), "\ud800", "\0", [], {}, [[]], *TEXTS]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.]+')


def pruned(root: etree._Element, most: int) -> etree._Element:
    """With so many siblings of a kind at most, which keeps the structure and saves time."""
    for parent in list(root.iter("{*}*")):
        for tag in dict.fromkeys(child.tag for child in parent):
            for child in [child for child in parent if child.tag == tag][most:]:
                parent.remove(child)
    return root


def pruned_json(value: Any, most: int) -> Any:
    if isinstance(value, list):
        return [pruned_json(item, most) for item in value[:most]]
    return {key: pruned_json(item, most) for key, item in value.items()} if isinstance(value, dict) else value


def changed_xml(content: bytes, rng: Random) -> bytes:
    root = etree.fromstring(content)
    for _ in range(rng.randint(1, 30)):
        elements = list(root.iter("{*}*"))
        # Each kind of element gets as many turns, however rare it is.
        tag = rng.choice(sorted({element.tag for element in elements}))
        kin, other = [element for element in elements if element.tag == tag], rng.choice(elements)
        one, way, odd = rng.choice(kin), rng.randrange(10), rng.choice(rng.choice((NUMBERS, SHAPES, TEXTS)))
        names = one.keys() + other.keys() * (way == 0)
        if way < 5 and names:
            name, value = rng.choice(names), rng.choice(other.values() or [odd]) if way == 1 else odd
            for element in kin if rng.random() < 0.3 else [one]:
                if way == 2:
                    element.attrib.pop(name, None)
                else:
                    element.set(name, _respelled(element.get(name, ""), value, rng) if way == 3 else value)
        elif way < 7 or one is root:
            one.text = odd
        elif way == 7:
            one.getparent().remove(one)
        else:
            (one.getparent() if way == 8 else other).append(deepcopy(one))
    return etree.tostring(root, encoding="utf-8")


def changed_json(content: bytes, rng: Random) -> bytes:
    top = [json.loads(content)]
    for _ in range(rng.randint(1, 2)):
        holder, key = top, 0
        while (
            isinstance(inner := holder[key], list | dict) and inner and (holder is top or rng.random() < 0.9)
        ):
            holder, key = inner, rng.choice(list(inner) if isinstance(inner, dict) else range(len(inner)))
        if holder is not top and rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = deepcopy(rng.choice(VALUES))
    return json.dumps(top[0]).encode()


def changed_text(content: bytes, rng: Random) -> bytes:
    """For TOML and tables."""
    odd = rng.choice(
        rng.choice((NUMBERS, TEXTS, ["[]", "{}", "true", "2000-01-01", "\0", "\n", ",", "9" * 5000]))
    )
    token = rng.choice(list(_TOKEN.finditer(content)))
    new = rng.choice([odd.encode(), json.dumps(odd).encode(), rng.choice(_TOKEN.findall(content))])
    return content[: token.start()] + new + content[token.end() :]


def changed_bytes(content: bytes, rng: Random) -> bytes:
    """Mostly in the header, or in a PDF's numbers, which keep their length."""
    data = bytearray(content)
    numbers = (
        list(re.finditer(rb"(?<=[ \[\n])[0-9.]+(?=[ \]\n/])", content)) if content[:4] == b"%PDF" else []
    )
    for _ in range(rng.randint(1, 3)):
        if numbers and rng.random() < 0.7:
            start, end = rng.choice(numbers).span()
            data[start:end] = rng.choice((b"0", b"-1", b"9", b".0")).ljust(
                end - start, rng.choice((b"0", b"9"))
            )
        elif data:
            data[rng.randrange(min(len(data), rng.choice((200, len(data)))))] = rng.choice(
                (0, 1, 255, rng.randrange(256))
            )
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.1 else data)


def changed_archive(content: bytes, rng: Random) -> bytes:
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
        chosen = rng.choice(["card.json", rng.choice(old.namelist())])
        for name in old.namelist():
            change = changed_json if name.endswith(".json") else changed_bytes
            new.writestr(name, change(old.read(name), rng) if name == chosen else old.read(name))
    return packed.getvalue()


def _respelled(value: str, odd: str, rng: Random) -> str:
    """One of the value's numbers is replaced."""
    found = list(re.finditer("[0-9]+", value))
    start, end = rng.choice(found).span() if found else (0, 0)
    return value[:start] + odd + value[end:]
