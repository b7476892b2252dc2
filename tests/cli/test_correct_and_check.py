"""The two commands, with a table in place of the model."""

import errno
import io
import json
import os
import subprocess
import sys
from pathlib import Path

import docx
import pytest

from tests.table_system import TableSystem
from tfgec.cli.main import main
from tfgec.text import sources

WRONG, RIGHT = "The café have bread.\n", "The café has bread.\n"


@pytest.fixture
def tfgec(tmp_path, monkeypatch, capsysbinary):
    system = TableSystem({"have": "has", "Then": "Then ,"}, "R:VERB:SVA")
    monkeypatch.setattr("tfgec.systems.load_system", lambda name, server: system)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode()), "utf-8"))
        status = main(arguments)
        out, err = capsysbinary.readouterr()
        return status, out.decode(), err.decode()

    return run


def write(name, content=WRONG):
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_standard_input(tfgec):
    assert tfgec("correct", stdin="He have it.\r\nYes") == (0, "He has it.\r\nYes", "")
    assert tfgec("correct", stdin="") == (0, "", "")
    assert tfgec("correct", "--min-confidence", "0.95", stdin=WRONG)[1] == WRONG
    assert tfgec("correct", "--ignore", "VERB:SVA", stdin=WRONG)[1] == WRONG
    assert tfgec("correct", "--tokenized", stdin="Then go .\n\nOK\n")[1] == "Then , go .\n\nOK\n"


def test_json(tfgec):
    write("a.txt", "\ufeff🎉 He have it.")
    write("b.md", "    He have it.")
    first, second = map(json.loads, tfgec("correct", "--json", "a.txt", "b.md")[1].splitlines())
    edit = {"start": 5, "end": 9, "original": "have", "replacement": "has", "type": "R:VERB:SVA"}
    message = 'The verb must agree with its subject: use "has", not "have".'
    edit |= {"confidence": 0.9, "message": message}
    assert first == {"path": "a.txt", "corrected": "🎉 He has it.", "edits": [edit]}
    assert second["edits"] == []


def test_check_shows_each_finding_and_counts_them(tfgec):
    write("a.txt", "Fine.\r\n\r\n🎉 He have it\x1b[2J.\r\n")
    status, out, _ = tfgec("check", "a.txt")
    assert status == 1
    assert out.splitlines() == [
        'a.txt:3:6: R:VERB:SVA The verb must agree with its subject: use "has", not "have".',
        "    🎉 He have it\ufffd[2J.",
        "          ^^^^ has",
        "",
        "1 finding:",
        "     1  R:VERB:SVA    Subject-verb agreement",
    ]
    assert tfgec("check", stdin=RIGHT) == (0, "", "")
    assert tfgec("check", "a.txt", "missing.txt")[0] == 2


@pytest.mark.parametrize(
    ("encoding", "mark", "options"),
    [
        ("utf-8", "\ufeff", []),
        ("utf-16-le", "\ufeff", []),
        ("utf-16-be", "\ufeff", ["--encoding", "utf-16"]),
        ("cp1252", "", ["--encoding", "cp1252"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_file_goes_back_in_the_form_it_came_in(tfgec, encoding, mark, options, line_end):
    def saved(text):
        return f"{mark}# Bread\n{text}".replace("\n", line_end).encode(encoding)

    path = write("a.md", saved(WRONG))
    assert tfgec("correct", "--in-place", *options, "a.md")[0] == 0
    assert path.read_bytes() == saved(RIGHT)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (WRONG.encode("cp1252"), ":1: not UTF-8 text (byte 0xe9); save it as UTF-8, or pass --enc"),
        ("He have it.".encode("utf-16-le"), "UTF-16 with no byte order mark"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a binary file"),
        (b"%PDF-1.7", "a PDF"),
        (b"{\\rtf1 He have it.}", "RTF"),
        (b"He have it. " * 20, "larger than the limit"),
    ],
)
def test_a_bad_file_is_reported_and_the_others_go_on(tfgec, monkeypatch, data, cause):
    monkeypatch.setattr(sources, "MAX_TEXT", 100)
    bad, good = write("a.txt", data), write("b.txt")
    status, _, err = tfgec("correct", "--in-place", ".")
    assert status == 2 and cause in err
    assert (bad.read_bytes(), good.read_bytes()) == (data, RIGHT.encode())


def test_a_folder_gives_its_documents_each_with_its_own_settings(tfgec):
    for name in "a.txt", "docs/b.md", "quiet/c.md", ".git/d.txt", "requirements.txt", "e.py":
        write(name)
    write("quiet/tfgec.toml", 'ignore = ["VERB"]')
    results = map(json.loads, tfgec("correct", "--json", ".", "a.txt")[1].splitlines())
    found = {Path(result["path"]).name: len(result["edits"]) for result in results}
    assert found == {"a.txt": 1, "b.md": 1, "c.md": 0}


def test_code_is_corrected_only_on_request(tfgec):
    write("a.py")
    assert tfgec("correct", "a.py")[:2] == (2, "")
    assert tfgec("correct", "--format", "text", "a.py")[:2] == (0, RIGHT)


def test_git_applies_the_diff(tfgec):
    long = "\ufeff" + (WRONG + "Fine.\n" * 9) * 2 + WRONG + WRONG.rstrip()
    files = {"a b.txt": long, "docs/é.md": WRONG.replace("\n", "\r\n"), "clean.txt": RIGHT}
    for name, text in files.items():
        write(name, text)
    patch = tfgec("correct", "--diff", str(Path.cwd()))[1]
    subprocess.run(["git", "apply", "--whitespace=nowarn"], input=patch.encode(), check=True)
    for name, text in files.items():
        assert Path(name).read_bytes() == text.replace("have", "has").encode()


def test_in_place_keeps_permissions_and_links_and_spares_a_clean_file(tfgec):
    real, hard, clean = write("real.txt"), write("hard.txt"), write("clean.txt", RIGHT)
    real.chmod(0o640)
    Path("link.txt").symlink_to(real)
    Path("twin.txt").hardlink_to(hard)
    before = clean.stat()
    assert tfgec("correct", "--in-place", "link.txt", "twin.txt", "clean.txt")[0] == 0
    assert real.read_bytes() == hard.read_bytes() == RIGHT.encode()
    assert Path("link.txt").is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert (clean.stat().st_ino, clean.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space"), KeyboardInterrupt()])
@pytest.mark.parametrize("hard_link", [False, True])
def test_a_full_disk_or_an_interruption_loses_nothing(tfgec, monkeypatch, failure, hard_link):
    path = write("docs/a.txt")
    if hard_link:
        Path("twin").hardlink_to(path)
    outcomes = iter([None, failure] if hard_link else [failure])

    def fsync(_):
        if outcome := next(outcomes, None):
            raise outcome

    monkeypatch.setattr(os, "fsync", fsync)
    assert tfgec("correct", "--in-place", str(path))[0] in {2, 130}
    assert path.read_bytes() == WRONG.encode() and list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("answers", "verbs"),
    [("n\nwhat\ny\nn\n", "have has have"), ("n\na\n", "have has has"), ("y\n", "has have have")],
)
def test_interactive(tfgec, answers, verbs):
    path = write("a.txt", "He have it. " * 3)
    tfgec("correct", "--interactive", "--in-place", "a.txt", stdin=answers)
    assert path.read_text().split()[1::3] == verbs.split()


def test_a_word_file_gets_a_copy_that_never_overwrites_another(tfgec):
    document = docx.Document()
    document.add_heading("Bread")
    document.add_paragraph(WRONG.strip())
    document.save("essay.docx")
    original = Path("essay.docx").read_bytes()
    assert tfgec("correct", ".") == (0, "", "essay.corrected.docx: 1 tracked change\n")
    assert tfgec("correct", ".") == (0, "", "essay.corrected-2.docx: 1 tracked change\n")
    assert Path("essay.docx").read_bytes() == original
    assert len(docx.Document("essay.corrected.docx").comments) == 1
    assert tfgec("check", "essay.docx")[1].startswith("essay.docx:2:10: ")
    assert tfgec("check", "essay.corrected.docx")[0] == 0


@pytest.mark.parametrize(
    "arguments",
    [["--in-place"], ["--interactive"], ["--min-confidence", "50"], ["--encoding", "none"]],
)
def test_options_that_cannot_work_are_refused(tfgec, arguments):
    status, out, err = tfgec("correct", *arguments, stdin=WRONG)
    assert (status, out) == (2, "") and err.startswith("tfgec: ")


@pytest.mark.parametrize("folder", [".", "notes"])
def test_the_encoding_that_the_message_asks_for_covers_the_settings(tfgec, folder):
    write(f"{folder}/tfgec.toml", 'dictionary = ["café", "have"]'.encode("cp1252"))
    path = str(write(f"{folder}/a.txt", "He have it."))
    status, _, message = tfgec("correct", path)
    assert status == 2
    assert "tfgec.toml:1: not UTF-8" in message
    assert "--encoding" in message
    assert tfgec("correct", "--encoding", "cp1252", path) == (0, "He have it.", "")
