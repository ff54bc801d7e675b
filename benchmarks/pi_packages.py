"""What can be checked about a Raspberry Pi without one, using the package index: `python -m benchmarks.pi_packages`."""

import ast
import inspect
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

from hardware import pi

_SYSTEMS = {"Bookworm": ("3.11", "1.24.2", 36), "Trixie": ("3.13", "2.2.4", 41)}
"""Each one's Python, NumPy and minor version of glibc."""
_PICAMERA2 = ("picamera2==0.3.21", "picamera2")
_OUR_NAMES = {"device": "Picamera2", "_device": "Picamera2", "Picamera2": "Picamera2", "request": "CompletedRequest"}


def main() -> None:
    faults = [*_missing_wheels(), *(fault for release in _PICAMERA2 for fault in _wrong_calls(release))]
    sys.exit("\n".join(faults) or None)


def _pip(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)


def _missing_wheels() -> Iterator[str]:
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    for system, (python, numpy, glibc) in _SYSTEMS.items():
        platforms = ["manylinux2014", *(f"manylinux_2_{minor}" for minor in range(17, glibc + 1))]
        with tempfile.TemporaryDirectory() as folder:
            result = _pip(
                *("download", "--dest", folder, "--only-binary=:all:", "--python-version", python),
                *(f"--platform={platform}_aarch64" for platform in platforms),
                *(*project["dependencies"], f"numpy=={numpy}"),
            )
            wheels = list(Path(folder).glob("*.whl"))
        if result.returncode:
            yield f"{system}: {result.stderr.strip()}"
        else:
            print(f"{system}: all {len(wheels)} packages have a wheel for aarch64, Python {python}, NumPy {numpy}")


def _wrong_calls(release: str) -> Iterator[str]:
    """picamera2 cannot be imported without libcamera, so compare our source with its source."""
    with tempfile.TemporaryDirectory() as folder:
        _pip("download", "--dest", folder, "--no-deps", "--only-binary=:all:", release).check_returncode()
        [wheel] = Path(folder).glob("*.whl")
        with zipfile.ZipFile(wheel) as archive:
            package, *modules = (
                archive.read(f"picamera2/{name}.py").decode() for name in ("__init__", "picamera2", "request")
            )
    theirs = {
        (kind.name, method.name): {argument.arg for argument in (*method.args.args, *method.args.kwonlyargs)}
        for module in modules
        for kind in ast.parse(module).body
        if isinstance(kind, ast.ClassDef)
        for method in kind.body
        if isinstance(method, ast.FunctionDef)
    }
    ours = list(ast.walk(ast.parse(inspect.getsource(pi))))
    keywords = {node.func: {word.arg for word in node.keywords} for node in ours if isinstance(node, ast.Call)}
    used = set()
    for node in ours:
        if isinstance(node, ast.Attribute) and (kind := _OUR_NAMES.get(ast.unparse(node.value).rpartition(".")[2])):
            used.add(node.attr)
            if (kind, node.attr) not in theirs or keywords.get(node, set()) - theirs[kind, node.attr]:
                yield f"{wheel.name}: hardware/pi.py, line {node.lineno}: {kind}.{node.attr} is not as we use it"
    if "TimeoutError" not in package:
        yield f"{wheel.name}: there is no picamera2.TimeoutError"
    print(f"{wheel.name}: checked {', '.join(sorted(used))}")


if __name__ == "__main__":
    main()
