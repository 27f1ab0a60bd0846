import zipfile

import pytest

from reglet.archive import write_archive
from reglet.errors import ModelError
from reglet.model_file import read_model


@pytest.mark.parametrize("alphabet", [{}, {"alphabet": None}, {"alphabet": [[]]}])
def test_a_recogniser_needs_an_alphabet(tmp_path, alphabet):
    card = {"task": "recognition", "networks": 1, **alphabet}
    write_archive(tmp_path / "m", card, {"network-0.onnx": b""}, compress=False)
    with pytest.raises(ModelError, match="has no alphabet"):
        read_model(tmp_path / "m")


def test_the_unpacked_size_is_refused_from_the_directory(tmp_path):
    with zipfile.ZipFile(tmp_path / "m", "w") as archive:
        archive.writestr("card.json", "{}")
        archive.getinfo("card.json").file_size = 500_000_001
    with pytest.raises(ModelError, match="more than 500 MB"):
        read_model(tmp_path / "m")
