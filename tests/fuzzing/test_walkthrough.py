import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/walkthrough.md").read_text()


def test_each_command_runs_and_prints_what_the_page_shows(tmp_path):
    (tmp_path / "games").symlink_to(ROOT / "games")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    output, shown = "", 0
    for language, block in re.findall(r"```(sh|text)\n(.*?)```", PAGE, re.DOTALL):
        if language == "text":
            assert block in output
            shown += 1
            continue
        for line in block.splitlines():
            run = subprocess.run(
                ["sh", "-c", line],
                cwd=tmp_path,
                env={**os.environ, "PATH": path},
                capture_output=True,
                text=True,
                check=False,
            )
            assert run.returncode == int(line.endswith("# exits 1")), (line, run.stderr)
            output = run.stdout
    assert shown
    assert (tmp_path / "report/nim/index.html").is_file()


def test_the_page_quotes_the_examples_as_they_are():
    examples = "".join(path.read_text() for path in (ROOT / "games/examples").iterdir())
    blocks = re.findall(r"```(?:rl|yaml)\n(.*?)```", PAGE, re.DOTALL)
    assert blocks
    assert [block for block in blocks if block not in examples] == []
