"""What other systems and CPUs need, as far as it can be shown on any."""

import os

import numpy as np
import pytest

from reglet import files
from reglet.errors import OutputError
from reglet.model_file import read_model, shipped_model


@pytest.mark.parametrize("task", ["recognition", "layout", "upscaling"])
def test_weights_cannot_saturate_the_sums_of_cpus_without_vnni(task):
    onnx = pytest.importorskip("onnx", reason="needs the train extra")
    graph = onnx.load_from_string(read_model(shipped_model(task)).graphs[0]).graph
    kernels = [array for array in map(onnx.numpy_helper.to_array, graph.initializer) if array.ndim == 4]
    assert {kernel.dtype for kernel in kernels} == {np.dtype(np.int8)}
    assert 2 * 255 * max(abs(kernel.astype(int)).max() for kernel in kernels) < 2**15


def test_a_file_that_windows_holds_is_waited_for_and_then_named(tmp_path, monkeypatch):
    in_use, replace, refusals = PermissionError(13, "Access is denied"), os.replace, [1, 1]
    in_use.winerror = 5

    def reluctant(source, target):
        if refusals and refusals.pop():
            raise in_use
        replace(source, target)

    monkeypatch.setattr(os, "replace", reluctant)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    files.write_atomically(tmp_path / "a.pdf", b"old")
    refusals += [1] * 99
    with pytest.raises(OutputError, match="Close it in other programs"):
        files.write_atomically(tmp_path / "a.pdf", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
