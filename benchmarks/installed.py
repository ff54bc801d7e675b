"""Install from a wheel and from git, away from the checkout, and use each: `python -m benchmarks.installed`."""

import json
import re
import subprocess
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

from rules import registry
from simulator.stage import Stage
from vision.photos import to_jpeg

_CHECKOUT = Path(__file__).parents[1]


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        table = registry.find("ice-towers").start().layout().tidy()
        (folder / "table.jpg").write_bytes(to_jpeg(Stage.around([table], seed=1).photograph(table).picture))
        (folder / "settings.toml").write_text('camera = "none"\nhost = "127.0.0.1"\nport = 0\ndata = "data"\n')
        venv.create(folder / "venv", with_pip=True)
        _run(folder, "pip", "wheel", "--no-deps", f"git+{_CHECKOUT.as_uri()}")
        [wheel] = folder.glob("*.whl")
        for source in (str(wheel), f"git+{_CHECKOUT.as_uri()}"):
            _run(folder, "pip", "uninstall", "--yes", "icewatch")
            _run(folder, "pip", "install", source)
            if "torch" in _run(folder, "pip", "list"):
                raise SystemExit("PyTorch was installed.")
            pieces = len(json.loads(_run(folder, "icewatch", "read", "--json", "table.jpg"))["pieces"])
            helping = min(_timed(folder, "icewatch", "--help") for _ in range(5))
            print(f"{Path(source).name}: read {pieces} of 18 pieces; --help in {helping:.2f} s; {_serve(folder)}")


def _run(folder: Path, program: str, *arguments: str) -> str:
    return subprocess.check_output([folder / "venv" / "bin" / program, *arguments], cwd=folder, text=True)


def _timed(folder: Path, *command: str) -> float:
    began = time.perf_counter()
    _run(folder, *command)
    return time.perf_counter() - began


def _serve(folder: Path) -> str:
    began = time.perf_counter()
    command = [str(folder / "venv" / "bin" / "icewatch"), "serve", "--json", "--settings", "settings.toml"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            address = json.loads(server.stdout.readline())["address"]
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            page = fetch(address).read().decode()
            ready = time.perf_counter() - began
            sizes = [
                len(fetch(f"{address}/{part}").read()) for part in re.findall(r'(?:src|href)="/?(static/[^"]+)', page)
            ]
        finally:
            server.terminate()
    if not sizes:
        raise SystemExit("The page has no scripts or styles.")
    return f"serving in {ready:.1f} s, with the page and its {len(sizes)} files"


if __name__ == "__main__":
    main()
