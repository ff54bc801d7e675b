"""The ONNX files that ship with Icewatch."""

from pathlib import Path

FOLDER = Path(__file__).parent
