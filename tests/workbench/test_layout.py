import random

import pytest

from reglet.errors import UsageError
from reglet.page import Author, Box, RegionKind
from reglet.project import ConflictError, add, correct_line, edit_layout, history, layout_revision, read_pages
from reglet.project import layout_edits as edits


@pytest.fixture
def state(project):
    class State:
        page = property(lambda _: project.pages.load("page"))
        body = property(lambda self: max(self.page.regions, key=lambda region: len(region.lines)))
        human = property(lambda self: [line for line in self.page.lines if line.is_human])

        def edit(self, edit):
            return edit_layout(project, "page", edit, revision=layout_revision(self.page))

        def correct(self, line):
            """Marks each word, so that it can be told from a reading."""
            return correct_line(project, "page", line.id, " ".join(f"{word}°" for word in line.text.split()))

    return State()


def gap_in(line, after=3):
    return (line.words[after - 1].outline[1][0] + line.words[after].outline[0][0]) // 2


def test_a_drawn_region_gets_its_lines_and_its_place(state, error_rate):
    text, body = state.page.text, state.body
    state.edit(edits.Delete([body.id]))
    assert len(state.page.text) < len(text) - 100
    state.edit(edits.DrawRegion(list(Box.around(body.outline).corners), "footnote"))
    assert error_rate(text, state.page.text) < 0.02
    assert state.body.role == "footnote"


def test_a_reshaped_region_loses_the_lines_outside_but_not_a_persons(state):
    body = state.body
    inside, outside = state.correct(body.lines[0]), state.correct(body.lines[-1])
    box = Box.around(body.outline)._replace(bottom=Box.around(body.lines[1].outline).bottom)
    state.edit(edits.Reshape(body.id, list(box.corners)))
    assert len(next(region for region in state.page.regions if region.id == body.id).lines) == 2
    assert [(line.text, line.author) for line in state.human] == [
        (own.text, Author.HUMAN) for own in (inside, outside)
    ]


def test_splitting_a_region_shares_out_a_persons_words_and_merging_joins_them(state):
    body = state.body
    written = state.correct(body.lines[1])
    x, words = gap_in(written), written.text.split()
    state.edit(edits.Split([body.id], [(x, 10), (x, 30)]))
    assert [(line.text.split(), line.author) for line in state.human] == [
        (words[:3], Author.MIXED),
        (words[3:], Author.MIXED),
    ]
    state.edit(
        edits.Merge([region.id for region in state.page.regions if any(own.is_human for own in region.lines)])
    )
    assert [line.text for line in state.human] == [written.text]
    assert len(state.body.lines) == len(body.lines)


def test_lines_are_split_merged_and_drawn(state, error_rate):
    line, count = state.body.lines[1], len(state.page.lines)
    x = gap_in(line)
    state.edit(edits.Split([line.id], [(x, 0), (x, 9)]))
    halves = state.body.lines[1:3]
    assert [len(half.text.split()) for half in halves] == [3, len(line.words) - 3]
    state.edit(edits.Merge([half.id for half in halves]))
    assert error_rate(line.text, state.body.lines[1].text) < 0.05
    state.edit(edits.Delete([state.body.lines[1].id]))
    state.edit(edits.DrawLine(list(line.outline)))
    assert error_rate(line.text, state.body.lines[1].text) < 0.05
    assert len(state.page.lines) == count


def test_a_lengthened_line_gains_the_machines_words_beside_a_persons(state):
    line = state.body.lines[1]
    state.edit(edits.Reshape(line.id, list(Box.around(line.outline)._replace(right=gap_in(line)).corners)))
    short = state.correct(state.body.lines[1])
    state.edit(edits.Reshape(short.id, list(line.outline)))
    (longer,) = state.human
    assert longer.author is Author.MIXED
    assert longer.text.split()[:3] == short.text.split() and len(longer.words) == len(line.words)


def test_a_region_drawn_over_another_takes_its_print_once(state):
    body, words = state.body, len(state.page.text.split())
    box = Box.around(body.outline)._replace(top=Box.around(body.lines[-1].outline).top)
    state.edit(edits.DrawRegion(list(box.corners), "caption"))
    (caption,) = (region for region in state.page.regions if region.role == "caption")
    assert len(caption.lines) == 1 and abs(len(state.page.text.split()) - words) <= 1


def test_order_and_types_change_without_a_reading(state):
    body, first = state.body, state.page.ordered_regions()[0]
    state.edit(edits.Move(body.id, first.id))
    state.edit(edits.Move(body.lines[0].id, None))
    state.edit(edits.Retype([body.id], "marginalia"))
    assert state.page.lines[: len(body.lines)] == [*body.lines[1:], body.lines[0]]
    state.edit(edits.SplitBefore(body.lines[2].id))
    assert [(own.role, len(own.lines)) for own in state.page.ordered_regions()[:2]] == [
        ("marginalia", 1),
        ("marginalia", len(body.lines) - 1),
    ]


def test_making_a_picture_of_a_region_keeps_a_persons_line(state):
    body = state.body
    written = state.correct(body.lines[0])
    state.edit(edits.Retype([body.id], "picture"))
    (picture,) = (region for region in state.page.regions if region.kind is RegionKind.PICTURE)
    assert not picture.lines and [line.text for line in state.human] == [written.text]


def test_undo_and_redo_keep_what_was_written_in_between(state, project):
    body, revision = state.body, layout_revision(state.page)
    first = state.correct(body.lines[0])
    undo = state.edit(edits.Delete([first.id]))
    assert history(project, "page", first.id)[0].before == first.text
    second = state.correct(body.lines[2])
    redo = state.edit(edits.Restore(undo))
    assert layout_revision(state.page) == revision
    assert [line.text for line in state.human] == [first.text, second.text]
    state.edit(edits.Restore(redo))
    assert [line.text for line in state.human] == [second.text]


def test_undoing_a_split_keeps_a_correction_of_one_half(state):
    line = state.body.lines[1]
    undo = state.edit(edits.Split([line.id], [(gap_in(line), 0), (gap_in(line), 9)]))
    half = state.correct(state.body.lines[2])
    state.edit(edits.Restore(undo))
    assert [own.text for own in state.human] == [" ".join([*line.text.split()[:3], half.text])]


def test_restoring_keeps_what_was_written_before_a_later_split_or_merge(state):
    first, second, third = state.body.lines[:3]
    state.correct(first)
    version = state.edit(edits.Retype([state.body.id], "footnote"))
    written = [state.correct(line).text for line in (first, second, third)]
    state.edit(edits.Split([third.id], [(gap_in(third), 0), (gap_in(third), 9)]))
    state.edit(edits.Merge([first.id, second.id]))
    state.edit(edits.Restore(version))
    words = [word for line in state.human for word in line.text.split() if "°" in word]
    assert sorted(words) == sorted(" ".join(written).split())


def test_a_line_that_gains_a_letter_is_to_be_checked(state):
    line = state.body.lines[1]
    box, word = Box.around(line.outline), Box.around(line.words[0].outline)
    state.edit(edits.Reshape(line.id, list(box._replace(left=word.left + word.width // 3).corners)))
    short = state.correct(state.body.lines[1])
    state.edit(edits.Reshape(short.id, list(line.outline)))
    assert [own.author for own in state.human] == [Author.MIXED]


def test_lines_keep_their_ids_only_while_they_hold_the_same_print(state, project):
    lines = state.page.lines
    read_pages(project)
    assert [own.id for own in state.page.lines] == [own.id for own in lines]
    line = state.body.lines[1]
    state.edit(edits.Reshape(line.id, list(Box.around(line.outline)._replace(right=gap_in(line)).corners)))
    with pytest.raises(ConflictError):
        correct_line(project, "page", line.id, line.text, revision="")


def test_the_whole_flow_keeps_an_edited_layout(state, project):
    state.edit(edits.Retype([state.body.id], "footnote"))
    revision = layout_revision(state.page)
    read_pages(project)
    assert layout_revision(state.page) == revision


def test_an_edit_of_a_layout_that_has_changed_is_a_conflict(state, project):
    seen, line = layout_revision(state.page), state.body.lines[0]
    state.edit(edits.Delete([line.id]))
    with pytest.raises(ConflictError):
        edit_layout(project, "page", edits.Delete([state.body.id]), revision=seen)
    with pytest.raises(ConflictError):
        correct_line(project, "page", line.id, "too late", revision="")


@pytest.mark.parametrize(
    "edit",
    [
        edits.DrawRegion([(5, 5), (6, 6)]),
        edits.DrawRegion([(-90, -90), (-9, -90), (-9, -9)]),
        edits.DrawRegion([(5, 5), (90, 5), (90, 90)], "<b>"),
        edits.DrawLine([(0, 0), (10**30, 0), (9, 9)]),
        edits.Split(["r1"], [(1, 1), (1, 1)]),
        edits.Split(["r1"], [(0, 0), (1, 0)]),
        edits.Merge(["r1"]),
        edits.Move("nothing", None),
        edits.Restore(99),
    ],
)
def test_a_senseless_edit_is_refused_and_changes_nothing(state, project, edit):
    before = project.pages.path("page").read_bytes()
    with pytest.raises(UsageError):
        state.edit(edit)
    assert project.pages.path("page").read_bytes() == before


@pytest.mark.parametrize("seed", range(3))
def test_no_edit_but_deleting_costs_a_word_that_a_person_wrote(state, project, command, seed):
    rng, page = random.Random(seed), state.page
    for line in rng.sample(page.lines, 6):
        state.correct(line)
    written = sorted(word for word in state.page.text.split() if "°" in word)

    def points(count):
        return [(rng.randrange(page.width), rng.randrange(page.height)) for _ in range(count)]

    for _ in range(8):
        names = [own.id for own in rng.choice([state.page.regions, state.page.lines])]
        edit = rng.choice(
            [
                edits.DrawRegion(points(4), rng.choice(["paragraph", "picture", "table", "drop-capital"])),
                edits.DrawLine(points(4)),
                edits.Reshape(rng.choice(names), points(5)),
                edits.Split(names, points(3)),
                edits.Merge(rng.choices(names, k=3)),
                edits.Retype([rng.choice(state.page.regions).id], rng.choice(edits.REGION_TYPES)),
            ]
        )
        try:
            state.edit(edit)
        except UsageError:
            continue
        assert sorted(word for line in state.human for word in line.text.split() if "°" in word) == written, (
            edit
        )
        assert len({line.id for line in state.page.lines}) == len(state.page.lines)
    assert "[schema" not in (report := command("validate", project.folder).stdout) and "[self-" not in report


def test_a_drawn_drop_capital_joins_its_word_and_stays_through_a_rereading(empty, shared):
    add(empty, [shared / "bench/pages/early/730277879_0191.jpg"])
    read_pages(empty)
    name, capital = "730277879_0191", Box(172, 920, 252, 1002)

    def first_line():
        return next(line for line in empty.pages.load(name).lines if "holland i" in line.text)

    beside = Box.around(first_line().outline)._replace(left=capital.right, top=950)
    edit_layout(empty, name, edits.Reshape(first_line().id, list(beside.corners)))
    assert first_line().text.startswith("euh")
    edit_layout(empty, name, edits.DrawRegion(list(capital.corners), "drop-capital"))
    for _ in range(2):
        assert first_line().text[0].isupper() and first_line().text[1:4] == "euh"
        read_pages(empty, step="read")
