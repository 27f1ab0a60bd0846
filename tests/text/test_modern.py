import pytest
from hypothesis import given
from hypothesis import strategies as st

from reglet.page import Line, Page, Region, Word
from reglet.text.modern import modernise


def modernised(rows):
    lines = [Line("l", (), row, words=[Word("w", (), text, 0.5) for text in row.split()]) for row in rows]
    modernise(Page("p", 0, 0, regions=[Region("r", (), lines=lines)]))
    return lines


@pytest.mark.parametrize(
    ("printed", "modern"),
    [
        (["die Ge⸗", "ſchichte davon"], ["die Geschichte", "davon"]),
        (["die Ge⸗", "ſchichte."], ["die", "Geschichte."]),
        (["die Ge⸗", "ſchich⸗", "te davon"], ["die", "Geschichte", "davon"]),
        (["Ge⸗", "ſchichte."], ["Ge-", "schichte."]),
    ],
)
def test_a_broken_word_is_joined_where_that_empties_no_line(printed, modern):
    lines = modernised(printed)
    assert [line.text for line in lines] == modern
    assert {word.confidence for line in lines for word in line.words} == {0.5}


@given(st.lists(st.lists(st.sampled_from(["ab", "c-", "de-"]), min_size=1, max_size=3).map(" ".join)))
def test_every_line_keeps_some_text_and_the_page_all_its_letters(rows):
    texts = [line.text for line in modernised(rows)]
    assert all(texts)
    assert list(filter(str.isalpha, "".join(texts))) == list(filter(str.isalpha, "".join(rows)))
