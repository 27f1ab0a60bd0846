import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.errors import RegletError
from reglet.text.normalisation import load_profile, profile_names

PROFILES = {name: load_profile(name) for name in profile_names()}


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("raw", "u\u0308 ſ ﬁ  x", "ü ſ ﬁ  x"),
        ("historical", "„Ni\uf502t“  ſo ﬂuͤſſig⸗ \n\nĳ ꝛ", '"Nicht" so flüssig-\nij r'),
        ("historical", "ß æ œ vnd Jch ½ ² BΒВ", "ß æ œ vnd Jch ½ ² BΒВ"),
        ("dinglehopper", "ſuͤ\uf502⸗ ’", "ſüch- '"),
        ("search", "Schoͤne Zei⸗\ntung, été", "schone zeitung, ete"),
    ],
)
def test_built_in_profiles(name, text, expected):
    assert PROFILES[name].normalise(text) == expected


@pytest.mark.parametrize("name", PROFILES)
@given(st.text("aueIİſﬅĳ\u0364\u0308\u0301\uf502\ue42c\uf000=-⸗’ \n", max_size=20))
def test_normalising_twice_changes_nothing(name, text):
    once = PROFILES[name].normalise(text)
    assert PROFILES[name].normalise(once) == once


def test_unmapped_private_use_characters_are_deleted_and_reported():
    profile = PROFILES["historical"]
    assert profile.normalise("a\uf000\uf502") == "ach"
    assert profile.dropped_characters("a\uf000\uf502") == ["\uf000"]


def test_a_file_extends_a_profile_or_another_file(tmp_path):
    (tmp_path / "base.toml").write_text('extends = "historical"\n[replace]\n"v" = "u"\n"ſ" = "ſ"', "utf-8")
    (tmp_path / "own.toml").write_bytes('\ufeffextends = "base.toml"\r\nlower_case = true\r\n'.encode())
    assert load_profile(tmp_path / "own.toml").normalise("Vnd ſo ﬁx") == "und ſo fix"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("lowercase = true", "unknown setting 'lowercase'"),
        ('lower_case = "yes"', "true or false"),
        ('extends = "own.toml"', "extends itself"),
        ('extends = "histerical"', "no profile 'histerical'"),
        ('[replace]\n"a" = "aa"', "never end"),
        ('[replace]\n"a" = "b"\n"b" = "a"', "undo or feed"),
        ('[replace]\n"a" = "b"\nlower_case = true', "other settings above"),
        pytest.param("lower_case = " + "9" * 5000, "not valid TOML", id="long number"),
        pytest.param(f'extends = "{"x" * 300}"', "no profile", id="long name"),
        ("[replace", "line 1|end of document"),
    ],
)
def test_bad_profiles_name_the_cause(tmp_path, content, message):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(RegletError, match=message):
        load_profile(tmp_path / "own.toml").normalise("a")
