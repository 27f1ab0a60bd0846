"""Users' ONNX models. Each is built here to enlarge bilinearly under some convention."""

import cv2
import numpy as np
import pytest

from reglet.errors import ModelError
from reglet.threads import Spread
from reglet.upscaling import upscaler
from reglet.upscaling.tiles import bicubic

onnx = pytest.importorskip("onnx")
FLOAT, HALF, BYTE, WHOLE = (
    getattr(onnx.TensorProto, name) for name in ("FLOAT", "FLOAT16", "UINT8", "INT64")
)
PICTURE = cv2.GaussianBlur(np.random.default_rng(0).integers(0, 256, (301, 533), np.uint8), (0, 0), 0.6)


def save(path, steps, shape=("n", 3, "h", "w"), kind=FLOAT, more_inputs=(), **saving):
    """A chain of steps, each (operator, constant inputs, attributes)."""
    nodes, constants = [], []
    for number, (operator, inputs, attributes) in enumerate(steps):
        names = ["" if value is None else f"c{number}.{place}" for place, value in enumerate(inputs)]
        constants += [
            onnx.numpy_helper.from_array(np.array(value), name)
            for name, value in zip(names, inputs, strict=True)
            if name
        ]
        nodes.append(
            onnx.helper.make_node(operator, [f"x{number}", *names], [f"x{number + 1}"], **attributes)
        )
    inputs = [onnx.helper.make_tensor_value_info(name, kind, shape) for name in ("x0", *more_inputs)]
    outputs = [onnx.helper.make_tensor_value_info(f"x{len(steps)}", kind, None)]
    graph = onnx.helper.make_graph(nodes, "test", inputs, outputs, constants)
    model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8)
    onnx.save(model, path, **saving)
    return path


def resize(factor):
    return "Resize", [None, np.float32([1, 1, factor, factor])], {"mode": "linear"}


def crop(margin, beyond=None):
    return "Slice", [np.int64([margin] * 2), np.int64([-(beyond or margin)] * 2), np.int64([2, 3])], {}


def arithmetic(operator, *numbers):
    return operator, list(np.float32(numbers)), {}


def through(kind, steps):
    return [("Cast", [], {"to": FLOAT}), *steps, ("Cast", [], {"to": kind})]


def channels_last(steps):
    return [("Transpose", [], {"perm": [0, 3, 1, 2]}), *steps, ("Transpose", [], {"perm": [0, 2, 3, 1]})]


def needing(channels):
    return "Conv", [np.eye(channels, dtype=np.float32)[..., None, None]], {}


#: Steps, the input's shape, the factor, and optionally the type.
CONVENTIONS = {
    "grey": ([resize(2)], (1, 1, "h", "w"), 2),
    "threefold": ([resize(3)], ("n", 3, "h", "w"), 3),
    "channels last": (channels_last([resize(2)]), (1, "h", "w", 3), 2),
    "fixed, oblong, channels last": (channels_last([resize(4)]), (1, 50, 70, 1), 4),
    "fixed batch": ([resize(2)], (2, 3, 64, 64), 2),
    "Waifu2x's upconv": ([resize(2), crop(14)], (1, 3, 156, 156), 2),
    "Waifu2x's U-Net": ([resize(2), crop(36)], ("n", 3, "h", "w"), 2),
    "fourfold, cropped to threefold size": ([resize(4), crop(32)], (1, 3, 64, 64), 4),
    "one pixel short": ([resize(2), crop(0, 1)], (1, 3, "h", "w"), 2),
    "no size stated": (channels_last([needing(1), resize(2)]), ("n", "a", "b", "c"), 2),
    "no shape stated": ([needing(1), resize(2)], None, 2),
    "half precision": (through(HALF, [resize(2)]), (1, 3, "h", "w"), 2, HALF),
    "bytes": (through(BYTE, [resize(2)]), (1, 3, "h", "w"), 2, BYTE),
    "0 to 255": ([resize(2), ("Round", [], {})], (1, 3, "h", "w"), 2),
    "0 to 1 in, -1 to 1 out": ([resize(2), arithmetic("Mul", 2), arithmetic("Sub", 1)], (1, 3, "h", "w"), 2),
}


@pytest.mark.parametrize("name", CONVENTIONS)
def test_conventions_are_found_and_tiles_leave_no_seam(name, tmp_path):
    steps, shape, factor, *kind = CONVENTIONS[name]
    enlarge = upscaler(save(tmp_path / "módel 1.ONNX", steps, shape, *kind))
    assert enlarge.factor == factor
    for picture in (PICTURE, PICTURE[:1, :1], PICTURE[:7, ::-2]):
        expected = cv2.resize(picture, None, fx=factor, fy=factor)
        assert cv2.absdiff(enlarge(picture, Spread(2)), expected).max() <= 1


@pytest.mark.parametrize(
    ("steps", "side"), [([("Identity", [], {})], "free"), ([crop(7)], 142), ([crop(6)], 33)], ids=str
)
def test_a_model_that_keeps_the_size_is_given_an_enlargement(steps, side, tmp_path):
    enlarge = upscaler(save(tmp_path / "srcnn.onnx", steps, (1, 1, side, side)))
    expected = bicubic(PICTURE)
    assert cv2.absdiff(enlarge(PICTURE), expected)[4:-4, 4:-4].max() <= 1  # Edges are continued otherwise.


def test_the_edges_that_padding_spoils_are_dropped(tmp_path):
    blur = "Conv", [np.full((1, 1, 3, 3), 1 / 9, np.float32)], {"pads": [1] * 4}
    enlarge = upscaler(save(tmp_path / "padded.onnx", [resize(2), blur], (1, 1, "h", "w")))
    assert (enlarge(np.full((300, 500), 200, np.uint8)) == 200).all()


def test_weights_may_lie_in_a_file_beside_the_model(tmp_path):
    apart = {"save_as_external_data": True, "location": "weights.data", "size_threshold": 30}
    path = save(tmp_path / "apart.onnx", [needing(3), resize(2)], **apart)
    assert cv2.absdiff(upscaler(path)(PICTURE), upscaler("bilinear")(PICTURE)).max() <= 1
    (tmp_path / "weights.data").unlink()
    with pytest.raises(ModelError, match=r"weights\.data"):
        upscaler(path)


@pytest.mark.parametrize(
    ("steps", "options", "cause"),
    [
        ([resize(2)], {"more_inputs": ["noise"]}, "takes 2 inputs"),
        ([("Identity", [], {})], {"shape": (1, 512), "kind": WHOLE}, "not a picture"),
        ([resize(2)], {"shape": (1, 4, 64, 64)}, "not a picture"),
        ([resize(2)], {"shape": (1, 3, 50_000, 50_000)}, "smaller tiles"),
        ([("GlobalAveragePool", [], {}), ("Flatten", [], {})], {}, r"shape \(1, 3\), not a picture"),
        ([resize(0.5)], {}, "do not show the same picture"),
        ([resize(2), arithmetic("Mul", 0)], {}, "do not show the same picture"),
        ([resize(2), arithmetic("Mul", np.nan)], {}, "do not show the same picture"),
        ([("Reshape", [np.int64([1, 3, 7, -1])], {})], {}, "fails on a picture"),
    ],
)
def test_other_models_are_refused_by_name_and_cause(steps, options, cause, tmp_path):
    with pytest.raises(ModelError, match=rf"other\.onnx: .*{cause}"):
        upscaler(save(tmp_path / "other.onnx", steps, **options))


@pytest.mark.parametrize(
    "content", [b"", b"version https://git-lfs.github.com/spec/v1\n", b"\x08\x08\x3a\xff"]
)
def test_damaged_files_are_refused(content, tmp_path):
    (tmp_path / "bad.onnx").write_bytes(content)
    with pytest.raises(ModelError, match=r"bad\.onnx"):
        upscaler(tmp_path / "bad.onnx")
