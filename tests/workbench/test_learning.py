import shutil
from pathlib import Path

from reglet.project import add, correct_line, read_pages, train


def test_labels_train_a_model_that_labels_the_other_pages(project, picture, tmp_path):
    lines = project.pages.load("page").lines
    german = next(place for place, line in enumerate(lines) if line.text.startswith("Of this"))
    for place, line in enumerate(lines):
        style = "fraktur" if place < german else "antiqua"
        correct_line(project, "page", line.id, line.text, styles=[style] * len(line.words))
    picture.save(tmp_path / "second.png")
    add(project, [tmp_path / "second.png"])
    read_pages(project, ["second"])
    assert train(project, "typography").model == project.settings.typography
    styles = [str(line.words[-1].style) for line in project.pages.load("second").lines]
    assert styles[1:german] == ["fraktur"] * (german - 1) and set(styles[german + 1 :]) == {"antiqua"}


def test_training_starts_from_an_imported_model_that_is_in_use(project, tmp_path, monkeypatch):
    from reglet.training import api
    from reglet.training.report import TrainingReport

    def train_model(files, output, *, base, **_):
        bases.append(base and base.name)
        return TrainingReport(output, 16, 3, 0.01, 0.5)

    bases = []
    monkeypatch.setattr(api, "train", train_model)
    for line in project.pages.load("page").lines:
        correct_line(project, "page", line.id, line.text)
    assert not train(project).is_adopted and project.settings.model == ""
    add(project, [shutil.copy(Path(__file__).parents[1] / "samples/model-1.reglet", tmp_path)])
    project.change_settings(model="imported-model-1.reglet")
    train(project)
    assert bases == [None, "imported-model-1.reglet"]
