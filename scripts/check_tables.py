"""Compiles every LaTeX table of some reports in a two-column paper, and fails unless all fit.

The paper is LaTeX's own article on A4, which loads no package and has less room than most.
"""

import argparse
import re
import shutil
import subprocess
import sys
from pathlib import Path

from gamefuzz.errors import ExitCode
from gamefuzz.files import scratch_folder

_START = r"\documentclass[twocolumn,a4paper]{article}\begin{document}"
_TABLE = r"\typeout{TABLE %s}Text.\par\input{%s}\clearpage"
_FAULT = re.compile(r"^(?:!|Overfull|Missing character|LaTeX Warning: Float too large).*", re.M)


def faults(report: Path, keep: Path | None = None) -> list[str]:
    """Returns a line for each error, overfull box, lost character or float that is too large."""
    tables = sorted(report.glob("tables/*.tex"))
    if not tables:
        return [f"{report}: it has no LaTeX table; `make report` writes the published ones"]
    with scratch_folder() as scratch:
        for table in tables:
            shutil.copy(table, scratch)
        inputs = (_TABLE % (table.name, f"./{table.name}") for table in tables)
        (scratch / "two.column.tex").write_text("\n".join([_START, *inputs, r"\end{document}"]))
        command = ["pdflatex", "-interaction=batchmode", "-no-shell-escape", "two.column.tex"]
        status = subprocess.run(command, cwd=scratch, capture_output=True, check=False).returncode
        log = (scratch / "two.column.log").read_text(errors="replace")
        if keep and (scratch / "two.column.pdf").is_file():
            keep.mkdir(parents=True, exist_ok=True)
            shutil.copy(scratch / "two.column.pdf", keep / f"{report.resolve().name}.pdf")
    parts = zip(tables, re.split(r"(?m)^TABLE ", log)[1:], strict=False)
    found = [f"{table}: {fault}" for table, part in parts for fault in _FAULT.findall(part)]
    return found or ([f"{report}: pdflatex ended with status {status}"] if status else [])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", nargs="+", type=Path, metavar="DIR", help="a report's folder")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save each report's PDF here")
    arguments = parser.parse_args()
    if not shutil.which("pdflatex"):
        parser.exit(ExitCode.FAILED, "pdflatex is missing; install texlive-latex-base\n")
    status = ExitCode.OK
    for report in arguments.reports:
        if found := faults(report, arguments.keep):
            status = ExitCode.FLAGGED
        print(*found or [f"{report}: {len([*report.glob('tables/*.tex')])} tables fit"], sep="\n")
    return status


if __name__ == "__main__":
    sys.exit(main())
