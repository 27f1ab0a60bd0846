import csv
import tomllib
from pathlib import Path


def test_the_recipe_uses_only_allowed_data(shared):
    with (shared / "corpus/sources.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    recipe = tomllib.loads((Path(__file__).parents[1] / "recipes/sources.toml").read_text("utf-8"))
    for source in recipe["source"]:
        own = [row for row in rows if source["repository"] in row[next(iter(row))]]
        assert own, source["repository"]
        reserved = {fragment for row in own for fragment in row["never"].replace(",", " ").split()}
        assert reserved <= set(source.get("never", ())), source["repository"]
