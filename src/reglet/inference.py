"""Running a model file's network."""

import onnxruntime

from reglet.errors import ModelError
from reglet.imaging.arrays import Floats, Pixels
from reglet.imaging.ink import as_network_input
from reglet.model_file import ModelFile

onnxruntime.disable_telemetry_events()


class Network:
    """One picture in, one array out. Each call stays on its caller's thread; threads may share a network."""

    def __init__(self, model: ModelFile, number: int = 0) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Every input has another size, so a plan made for one is of no use for the next.
        options.enable_mem_pattern = False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(
                model.graphs[number], options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise ModelError(f"holds a network that cannot run ({error})", model.path) from error

    def __call__(self, picture: Pixels) -> Floats:
        output: Floats = self._session.run(None, {"picture": as_network_input(picture)[None, None]})[0][0]
        return output
