"""Opening an ONNX file."""

from pathlib import Path

import numpy as np

from models.runtime import InferenceSession, SessionOptions
from vision.crops import Array


class ModelError(OSError):
    """A model file is missing or damaged."""


def open_network(path: Path, threads: int) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    # Spinning between pictures would keep a Pi's cores hot, and an arena keeps the largest photo's memory for ever.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False
    options.log_severity_level = 4
    try:
        return InferenceSession(path.read_bytes(), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        raise ModelError(f"The model {path} is missing or damaged. Install Icewatch again.") from error


def sigmoid(logit: Array | float) -> Array:
    return 0.5 + 0.5 * np.tanh(np.asarray(logit) / 2)


def log_odds(chance: Array | float) -> Array:
    return np.log(chance / (1 - chance + 1e-9))


def softmax(logits: Array) -> Array:
    """Over the last axis."""
    weights = np.exp(logits - logits.max(-1, keepdims=True))
    return weights / weights.sum(-1, keepdims=True)
