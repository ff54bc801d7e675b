"""The command line, which wires the rest together."""

import os

__version__ = "0.1.0"

# OpenCV and FFmpeg would write their own complaints beside our one clear line. OpenCV reads these as it loads.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
