"""A reader who has only the website installs the package, and runs a lesson with it."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import urlopen

import pytest

from tests.site.pages import examples
from tests.site.reader import executable, printed_by, run

LESSON = "information/information-gain.html"
COLAB = ["numpy==2.0.2", "pandas==2.2.2", "scikit-learn==1.6.1", "matplotlib==3.10.0"]
COLAB += ["chardet==5.2.0", "requests==2.32.4", "openpyxl==3.1.5", "ipykernel", "nbclient"]
READ_A_FILE = """
from pathlib import Path
from mlnotes import read_table
Path("mine.csv").write_bytes("天气,是否出门\\n晴天,出门\\n下雨,不出门\\n".encode("utf-8-sig"))
print(*read_table("mine.csv")["天气"])
"""


@pytest.fixture(autouse=True)
def _built_without_an_address(site):
    """A site that was built for publishing would send these tests to its real host."""
    assert "data-archive" in (site / LESSON).read_text("utf-8"), "unset MLNOTES_SITE_URL"


def install_line(page, address):
    page.goto(address)
    return page.locator(".install code").text_content()


def downloaded(page, words, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=words).click()
    download.value.save_as(file := folder / download.value.suggested_filename)
    return file


@pytest.mark.parametrize("address", ["index.html", LESSON, "practice/workbench.html"])
def test_the_line_names_the_host_and_path_that_it_was_read_from(page, base_url, address):
    line = install_line(page, f"{base_url}{address}?h=gain#top")
    assert line == f"pip install {base_url}mlnotes.tar.gz"


def test_the_copy_button_gives_the_line(page, base_url):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    line = install_line(page, base_url + LESSON)
    page.locator(".install [data-md-type=copy]").click()
    assert page.evaluate("navigator.clipboard.readText()").strip() == line


def test_a_folder_gives_a_line_and_downloads_that_work(page, site, tmp_path):
    folder = shutil.copytree(site, tmp_path / "my site (1)", ignore=lambda *_: ["runtime"])
    page.context.set_offline(True)
    line = install_line(page, (folder / LESSON).as_uri())
    *command, address = shlex.split(line)
    assert command == ["pip", "install"] and "(" not in address
    with urlopen(address) as archive:
        assert archive.read() == (site / "mlnotes.tar.gz").read_bytes()
    book = json.loads(downloaded(page, "notebook", tmp_path).read_text("utf-8"))
    assert book["cells"][0]["source"].startswith(f"%pip install --quiet {address}")
    assert line in downloaded(page, "script", tmp_path).read_text("utf-8")


@pytest.mark.slow
def test_the_line_installs_in_colab_and_runs_the_lesson(page, base_url, site, tmp_path):
    venv, uv = tmp_path / "colab", [sys.executable, "-m", "uv", "--quiet"]
    python, pip = executable(venv, "python"), executable(venv, "pip")
    subprocess.run([*uv, "venv", "--seed", "--python", sys.executable, venv], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, *COLAB], check=True)
    before = set(run(pip, "freeze", cwd=tmp_path).stdout.splitlines())

    _, *arguments = shlex.split(install_line(page, base_url + LESSON))
    subprocess.run([pip, *arguments], check=True)
    # Nothing of Colab's is replaced. It lacks only polib, which reads the Chinese catalogue.
    ours, added = sorted(before ^ set(run(pip, "freeze", cwd=tmp_path).stdout.splitlines()))
    assert ours.startswith(f"mlnotes @ {base_url}") and added.startswith("polib==")
    assert printed_by(python, READ_A_FILE, tmp_path) == "晴天 下雨"
    snippets = list(examples(site, LESSON))
    for code, shown in snippets:
        assert printed_by(python, code, tmp_path) == shown.strip(), code

    # The notebook has to install the package for itself.
    subprocess.run([pip, "uninstall", "--yes", "mlnotes"], check=True)
    notebook = downloaded(page, "notebook", tmp_path)
    jupyter = executable(venv, "jupyter-execute")
    result = run(jupyter, "--inplace", notebook, cwd=tmp_path, backend="")  # the kernel's own
    assert result.returncode == 0, result.stderr
    cells = json.loads(Path(notebook).read_text("utf-8"))["cells"]
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert snippets[0][1] in "".join(text for out in outputs for text in out.get("text", []))
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert "mlnotes @" in run(pip, "freeze", cwd=tmp_path).stdout
