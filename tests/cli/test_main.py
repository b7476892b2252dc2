import os
import subprocess
import sys

import pytest

from tfgec.cli.main import COMMANDS, main

HELP = """
import contextlib, sys
from tfgec.cli.main import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
assert not {"tensorflow", "keras", "spacy", "onnxruntime", "numpy"} & sys.modules.keys()
"""


def test_help_loads_no_large_library():
    output = subprocess.check_output([sys.executable, "-c", HELP], text=True)
    assert output.count("usage: tfgec ") == len(COMMANDS)


def test_an_error_is_one_line_and_status_2(capsys):
    assert main(["export", "--system", "nowhere"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert line.startswith("tfgec: there is no system or folder 'nowhere'")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows reports a closed pipe otherwise")
def test_a_closed_pipe_ends_quietly():
    program = """
import sys
from tfgec.cli import export, main
export.run = lambda args: print("text") or 0
sys.exit(main.main(["export"]))
"""
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([sys.executable, "-c", program], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")
