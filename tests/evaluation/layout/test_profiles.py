import pytest

from reglet.errors import InputError, UsageError
from reglet.evaluation.layout import SCENARIOS, ErrorType, load_profile, load_profiles, scenario_path
from reglet.evaluation.layout.counts import ErrorClass, RegionType
from reglet.page import RegionKind

TEXT, PICTURE = RegionType(RegionKind.TEXT, "paragraph"), RegionType(RegionKind.PICTURE, "image")
HEADING, CHART = RegionType(RegionKind.TEXT, "heading"), RegionType(RegionKind.PICTURE, "chart")


@pytest.mark.parametrize(
    ("error", "weights"),
    [
        (ErrorClass(ErrorType.MISS, TEXT), [2, 2, 2, 2, 0]),
        (ErrorClass(ErrorType.PARTIAL_MISS, HEADING), [2, 2, 4, 2, 0]),
        (ErrorClass(ErrorType.MISS, RegionType(RegionKind.TEXT, "caption")), [2, 2, 2, 2, 1]),
        (ErrorClass(ErrorType.MISS, PICTURE), [0, 0, 0.5, 1, 2]),
        (ErrorClass(ErrorType.MISS, RegionType(RegionKind.SEPARATOR)), [0, 0, 0.5, 1, 0]),
        (ErrorClass(ErrorType.MISS, RegionType(RegionKind.OTHER, "noise")), [0, 0, 0, 0, 0]),
        (ErrorClass(ErrorType.MERGE, TEXT, TEXT), [0.5, 1.5, 1.5, 1.5, 0]),
        (ErrorClass(ErrorType.MERGE, TEXT, TEXT, allowable=True), [0, 0.1, 0.1, 0.1, 0]),
        (ErrorClass(ErrorType.SPLIT, TEXT), [0.25, 1, 1.5, 1, 0]),
        (ErrorClass(ErrorType.FALSE_DETECTION, TEXT), [0, 0, 0.5, 1, 0]),
        (ErrorClass(ErrorType.MISCLASSIFICATION, TEXT, PICTURE), [2, 2, 2, 1, 0]),
        (ErrorClass(ErrorType.MISCLASSIFICATION, TEXT, HEADING), [0, 0, 2, 1, 0]),
        (ErrorClass(ErrorType.MISCLASSIFICATION, PICTURE, RegionType(RegionKind.PICTURE)), [0, 0, 0, 0, 0]),
        (ErrorClass(ErrorType.MISCLASSIFICATION, PICTURE, CHART), [0, 0, 0, 0.5, 0]),
        (ErrorClass(ErrorType.MISCLASSIFICATION, CHART, PICTURE), [0, 0, 0, 0.5, 0]),
    ],
)
def test_shipped_weights(error, weights):
    assert [profile.weight(error) for profile in load_profiles()] == weights


def test_shipped_reading_order_weights():
    assert [profile.reading_order for profile in load_profiles()] == [0, 1, 2, 2, 0]


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_copy_saved_on_windows_is_the_same_profile(name, tmp_path):
    copy = tmp_path / f"{name}.toml"
    copy.write_text(scenario_path(name).read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert load_profile(str(copy)) == load_profile(name)


def test_the_last_rule_that_fits_wins(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("""
        regions = {"text:Heading" = 2}
        rules = [
            {error = "merge", other = "text", weight = 3},
            {error = "merge", region = "text:heading", other = "text:paragraph", weight = 5},
        ]""")
    pairs = [(HEADING, TEXT), (TEXT, HEADING), (TEXT, PICTURE)]
    assert [load_profile(path).weight(ErrorClass(ErrorType.MERGE, *pair)) for pair in pairs] == [10, 3, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "sets no weights"),
        (b"[errors]\nmiss = 1,5", "not valid TOML.*line 2"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        ("[errors]".encode("utf-16"), "not UTF-8"),
        (b"#" * 1_000_001, "over the limit"),
        (b"[error]\nmiss = 1", "did you mean 'errors'"),
        (b"[errors]\nPartial-Miss = 1", "did you mean 'partial_miss'"),
        (b"[errors]\nmiss = 11", "errors.miss must be a number from 0 to 10, not 11"),
        (b"[errors]\nmiss = -1", "from 0 to 10"),
        (b"[errors]\nmiss = nan", "from 0 to 10"),
        (b"[errors]\nmiss = true", "from 0 to 10"),
        (b"[errors]\nmiss = '2'", "from 0 to 10"),
        (b"errors = 2", "must be a table"),
        (b"title = 2\n[errors]", "title must be text"),
        (b"[regions]\nzzz = 2", "expected one of text, picture"),
        (b"[regions]\n'text:heding' = 2", "did you mean 'heading'"),
        (b"[regions]\n'text:heading' = 2\n'text:Heading' = 3", "twice"),
        (b"[rules]\nweight = 1", "double brackets"),
        (b"[[rules]]\nerror = 'merge'", "rule 1 lacks weight"),
        (b"[[rules]]\nerror = 'miss'\nother = 'text'\nweight = 1", "only merges and wrong types"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_profile_names_file_and_cause(content, message, tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        load_profile(path)


def test_unknown_names_and_missing_files(tmp_path):
    with pytest.raises(UsageError, match="one of keyword-search"):
        load_profile("keyword")
    with pytest.raises(InputError, match="cannot be read"):
        load_profile(str(tmp_path / "gone.toml"))


def test_two_profiles_may_not_share_a_name(tmp_path):
    path = tmp_path / "phrase-search.toml"
    path.write_text("[errors]\nmiss = 3")
    with pytest.raises(UsageError, match="already called"):
        load_profiles(["phrase-search", path])
