#!/usr/bin/env python3
"""usage: check.py PROFKIT [--update]

Keeps the manual true. Each page's ```console blocks are run in order, on a terminal, in a scratch copy of samples/.
A command must succeed, or exit as its comment says ("# exits 3"), and must print what the page shows, if that is
anything. Every command and option of the help must be in docs/commands.md, and every link must lead somewhere.
--update writes the present output under each command that shows any."""

import difflib
import fcntl
import os
import pty
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import termios
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OTHER_TOOLS = ("g++", "clang++", "valgrind", "sqlite3", "dot")


def on_terminal(command, folder, environment):
    reader, writer = pty.openpty()
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("HHHH", 50, 110, 0, 0))
    shell = ["bash", "-o", "pipefail", "-c", command]
    child = subprocess.Popen(shell, cwd=folder, env=environment, stdin=writer, stdout=writer, stderr=writer)
    os.close(writer)
    output = b""
    try:
        while chunk := os.read(reader, 65536):
            output += chunk
    except OSError:  # how Linux says that the terminal has closed
        pass
    os.close(reader)
    text = re.sub(r"\r\x1b\[K(reading [^\r]*)?", "", output.decode())  # progress, on a slow machine
    return child.wait(), text.replace("\r", "")


def check_page(page, profkit, update):
    faults = []
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "samples", Path(scratch, "samples"))
        Path(scratch, "profkit").symlink_to(profkit)
        environment = {**os.environ, "PATH": scratch + os.pathsep + os.environ["PATH"], "NO_COLOR": "1"}
        environment.pop("PROFKIT_DB", None)
        missing = set()

        def run(step):
            command, shown = step[1], step[2]
            missing.update(tool for tool in OTHER_TOOLS if f"{tool} " in command and not shutil.which(tool))
            if missing:
                print(f"{page.name}: skipped for want of {', '.join(missing)}: {command}")
                return step[0]
            status, output = on_terminal(command, folder, environment)
            wanted = re.search(r"# exits (\d)", command)
            if status != (int(wanted[1]) if wanted else 0):
                faults.append(f"{page.name}: exit status {status} from: {command}\n{output}")
            elif shown and output != shown and not update:
                difference = difflib.unified_diff(shown.splitlines(True), output.splitlines(True), "page", "now")
                faults.append(f"{page.name}: other output from: {command}\n{''.join(difference)}")
            return f"$ {command}\n{output if shown else ''}"

        def run_block(block):
            return re.sub(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", run, block[0], flags=re.M)

        text = re.sub(r"(?<=```console\n).*?(?=^```)", run_block, page.read_text(), flags=re.M | re.S)
    if update:
        page.write_text(text)
    links = re.findall(r"\]\(([^)#:]+)[)#]", text)
    return faults + [f"{page.name}: no such file: {link}" for link in links if not (page.parent / link).exists()]


def check_reference(profkit):
    reference = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^  (\w+)  +\w", subprocess.check_output([profkit, "--help"], text=True), re.M)
    helps = "".join(subprocess.check_output([profkit, "help", command], text=True) for command in commands)
    options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", helps, re.M))
    assert "flat" in commands and "--csv" in options
    return [f"commands.md lacks {name}" for name in [*commands, *options] if not re.search(f"`{name}[` ]", reference)]


def main():
    profkit = Path(sys.argv[1]).resolve()
    pages = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    faults = [fault for page in pages for fault in check_page(page, profkit, "--update" in sys.argv)]
    faults += check_reference(profkit)
    print(*faults, f"{len(pages)} pages, {len(faults)} faults", sep="\n")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
