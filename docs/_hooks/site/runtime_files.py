"""The files that run Python in a browser: Pyodide from npm, wheels from pip, and our own wheel."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

PYODIDE = "pyodide@314.0.8"
PYODIDE_SHA256 = "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
# Some servers do not know .mjs, and a browser refuses a module that is sent as the wrong type.
PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
    "python_stdlib.zip": "python_stdlib.zip",
    "pyodide-lock.json": "pyodide-lock.json",
}
PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
WHEELS = {
    "numpy==2.6.0rc1": "e716de8a724cf127b8a0accf200d13cc1f985021dfa99894085ea60c16755da8",
    "chardet==7.7.0": "11cf9b719ea3675a2a7d8a3071bbe4d7ea24b26bfe39a51588d515ddd05cacad",
    "openpyxl==3.1.5": "5282c12b107bffeef825f4617dc029afaf41d0ea60823bbb665ef3079dc79de2",
    "polib==1.2.0": "1c77ee1b81feb31df9bca258cbc58db1bbb32d10214b173882452c73af06d62d",
    "et-xmlfile==2.0.0": "7a91720bc756843502c3b7504c77b8fe44217c85c537d85037f0f536151b2caa",
}
SECONDS_ALLOWED = 180


class Unavailable(Exception):
    """The runtime could not be had. The message says why, and what to do."""


def pinned_files(cache: Path) -> Path:
    """The folder of Pyodide and the wheels, downloaded unless the cache holds these pins."""
    pins = repr((PYODIDE, PYODIDE_SHA256, PYODIDE_FILES, PLATFORM, WHEELS))
    folder = cache / hashlib.sha256(pins.encode()).hexdigest()[:12]
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        # The folder appears whole or not at all, so a broken download cannot spoil the cache.
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            fresh = Path(scratch, "files")
            fresh.mkdir()
            _get_pyodide(Path(scratch), fresh)
            _get_wheels(Path(scratch), fresh)
            if not folder.is_dir():  # another build may have finished first
                fresh.rename(folder)
    return folder


def own_wheel(project: Path) -> tuple[str, bytes]:
    """The name and contents of the wheel of the package as it stands."""
    with tempfile.TemporaryDirectory() as scratch:
        [built] = WheelBuilder(str(project)).build(directory=scratch, versions=["standard"])
        return Path(built).name, Path(built).read_bytes()


def _get_pyodide(scratch: Path, folder: Path) -> None:
    npm = shutil.which("npm")
    if npm is None:
        raise Unavailable("npm was not found. Install Node.js, which includes it, and build again.")
    _download("npm", [npm, "pack", PYODIDE, "--fetch-retries=0", "--loglevel=error"], scratch)
    [archive] = scratch.glob("*.tgz")
    if hashlib.sha256(archive.read_bytes()).hexdigest() != PYODIDE_SHA256:
        raise Unavailable(f"npm's copy of {PYODIDE} has the wrong checksum. Check your registry.")
    with tarfile.open(archive) as package:
        for name, published in PYODIDE_FILES.items():
            if member := package.extractfile(f"package/{name}"):
                (folder / published).write_bytes(member.read())


def _get_wheels(scratch: Path, folder: Path) -> None:
    # NumPy's is a release candidate, which its makers may withdraw. It is fetched last and alone,
    # so that its loss is not mistaken for a dead network.
    [numpy] = [wheel for wheel in WHEELS if wheel.startswith("numpy==")]
    _pip_download([wheel for wheel in WHEELS if wheel != numpy], scratch, folder)
    try:
        _pip_download([numpy], scratch, folder)
    except Unavailable as error:
        if isinstance(error.__cause__, subprocess.TimeoutExpired):
            raise
        raise Unavailable(
            "the browser's NumPy wheel can no longer be fetched. pip got the other wheels but not "
            f"{numpy}, so the network is probably not at fault. In runtime_files.py, "
            f"pin a NumPy that has a wheel for {PLATFORM[-1]}."
        ) from error.__cause__


def _pip_download(wheels: list[str], scratch: Path, folder: Path) -> None:
    pins = "".join(f"{wheel} --hash=sha256:{WHEELS[wheel]}\n" for wheel in wheels)
    (scratch / "wheels.txt").write_text(pins, encoding="utf-8")
    options = ["--quiet", "--retries=1", "--no-deps", "--only-binary=:all:", *PLATFORM]
    pip = [sys.executable, "-m", "pip", "download", *options]
    _download("pip", [*pip, "--requirement", "wheels.txt", "--dest", folder.name], scratch)


def _download(tool: str, command: list[str], folder: Path) -> None:
    try:
        subprocess.run(
            command, cwd=folder, capture_output=True, check=True, timeout=SECONDS_ALLOWED
        )
    except (OSError, subprocess.SubprocessError) as error:
        # The tool's own words may name a private registry, so they go to the log and not the page.
        raise Unavailable(
            f"{tool} could not download it. Check the network, and build again."
        ) from error
