"""ONNX Runtime, with its telemetry off. Code outside `models` takes it from here and never imports it itself."""

import onnxruntime
from onnxruntime import InferenceSession, SessionOptions

__all__ = ["InferenceSession", "SessionOptions"]

# Builds that report through Windows' own tracing ignore the variable that the package sets.
onnxruntime.disable_telemetry_events()
