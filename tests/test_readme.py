"""Runs the README's examples, in this environment and a folder of their own."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import docx
import pytest

from tfgec import Corrector, Settings

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text("utf-8")
BIN = Path(sys.executable).parent


def blocks(language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", README)


COMMANDS = [line.split("  #")[0].strip() for block in blocks("sh") for line in block.splitlines()]
unrun = set(COMMANDS)


def example(start):
    [command] = [command for command in COMMANDS if start in command]
    unrun.discard(command)
    return command


# Installing and testing are what `.ci/run` does, so only what follows an install is run here.
example("pytest")
CORRECT = example("| .venv/bin/tfgec correct").rpartition("&& ")[2].replace(".venv/bin/", "")
CHECK, WORD, SERVE, TRAIN = map(example, ("tfgec check", ".docx", "tfgec serve", "train.py"))


@pytest.fixture
def shell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
    return lambda command: subprocess.run(command, shell=True, capture_output=True, text=True)


def test_every_command_has_a_test():
    assert not unrun


def test_before_and_after():
    [(before, after)] = [[line[2:] for line in block.splitlines()] for block in blocks("diff")]
    assert Corrector(settings=Settings()).correct(before) == after


def test_the_first_correction(shell):
    assert shell(CORRECT).stdout == "It depends on the weather.\n"


def test_checking_a_folder(shell):
    Path("docs").mkdir()
    Path("docs/notes.md").write_text("# Notes\n\nShe have a cat.\n")
    result = shell(CHECK)
    assert result.returncode == 1
    assert "notes.md:3:5" in result.stdout


def test_correcting_a_word_file(shell):
    essay = docx.Document()
    essay.add_paragraph("She have a cat.")
    essay.save("essay.docx")
    assert shell(WORD).returncode == 0
    assert len(list(docx.Document("essay.corrected.docx").comments)) == 1


def test_serving(shell):
    command = [*shlex.split(SERVE), "--grpc-port", "0", "--http-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+/", line) for line in server.stderr)
            page = build_opener(ProxyHandler({})).open(next(filter(None, found))[0], timeout=30)
            assert b"tfgec" in page.read()
        finally:
            server.kill()


def test_training(shell):
    shutil.copy(ROOT / "train.py", ".")
    result = shell(f"{TRAIN} --config tiny")
    assert result.returncode == 0, result.stderr
    assert list(Path("runs/treeconv-1/logs").rglob("events.*"))
    assert Path("runs/treeconv-1/saved_model/saved_model.pb").exists()


def test_the_python_example_prints_what_it_says(shell, capsys):
    [code] = blocks("python")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^# (.*)", code)


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_lead_to_files_and_headings(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
