"""Writes docs/openspiel-defects.md from the rows of a sweep.

    python benchmarks/openspiel_defects.py [ROWS]

The default is the committed sweep, benchmarks/openspiel_sweep.jsonl.
"""

import argparse
import html
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path

from openspiel_sweep import Row, read_rows

ROWS = Path(__file__).with_name("openspiel_sweep.jsonl")
PAGE = Path(__file__).parents[1] / "docs" / "openspiel-defects.md"
_SHOWN_CHARACTERS = 160

# The first pattern that a finding's message matches gives its cause.
CAUSES = {
    "out of bounds|writes outside|i < size": "An index is out of bounds",
    "^undo: .*(MoveNumber|History)": "Undo does not restore the history or the move number",
    "^undo: .*(LegalActions|ChanceOutcomes)": "Undo does not restore the legal actions",
    "^undo: ": "Undo does not restore the position, the player or a view",
    "^serialise: .*History": "Saving and loading loses the history",
    "^serialise: .* fails: ": "A saved game or state cannot be loaded",
    "^serialise: ": "Saving and loading changes the state",
    "^clone: ": "A clone differs from its original",
    "^chance-length: ": "MaxChanceNodesInHistory is too low",
    "^length: ": "MaxGameLength is too low",
    "^returns: ": "A return is outside the utility bounds",
    "^(utility-sum|rewards): ": "Returns do not add up",
    "^dead-end: ": "The game is stuck before its end",
    "^(probabilities|chance-outcomes): ": "A chance node is inconsistent",
    "^(legal-order|action-range|action-string|turns|history): ": "Actions or turns are malformed",
    "^(observation|information-state|state-string): ": "A state cannot be observed or printed",
    "^resample: ": "Resampling fails or changes what the player knows",
    "": "Legal play fails one of the game's own checks, or crashes",
}


def cause_of(finding: Row) -> str:
    first = finding["message"].partition("\n")[0]
    return next(cause for pattern, cause in CAUSES.items() if re.search(pattern, first))


def page(rows: Mapping[str, Row]) -> str:
    by_cause: dict[str, list[Row]] = defaultdict(list)
    for name in sorted(rows):
        for finding in rows[name]["findings"]:
            by_cause[cause_of(finding)].append(finding | {"game": name})
    causes = {cause: by_cause[cause] for cause in CAUSES.values() if cause in by_cause}
    lines = [
        *_introduction(list(rows.values())),
        "| cause | findings | games |",
        "| --- | --- | --- |",
    ]
    for cause, findings in causes.items():
        anchor = re.sub(r"[^\w -]", "", cause).lower().replace(" ", "-")
        games = ", ".join(dict.fromkeys(finding["game"] for finding in findings))
        lines.append(f"| [{cause}](#{anchor}) | {len(findings)} | {games} |")
    for cause, findings in causes.items():
        lines += ["", f"## {cause}", *(line for finding in findings for line in _entry(finding))]
    return "\n".join(lines) + "\n"


def _introduction(rows: Sequence[Row]) -> Iterator[str]:
    findings = [finding for row in rows for finding in row["findings"]]
    fuzzed = [row for row in rows if row["status"] == "fuzzed"]
    sets = sum(row["variations"]["fuzzed"] for row in fuzzed)
    games = sum(bool(row["findings"]) for row in rows)
    confirmed = sum(bool(finding["pyspiel"]) for finding in findings)
    varied = sum(finding["is_varied"] for finding in findings)
    yield f"""\
# Defects in OpenSpiel {metadata.version("open_spiel")}

<!-- Written by benchmarks/openspiel_defects.py. -->
<!-- fmt:off -->

[The sweep](openspiel.md#the-sweep) fuzzed {len(fuzzed)} of the {len(rows)} registered games, and
{sets:,} other sets of their parameters. It made {len(findings)} findings in {games} games, and
pyspiel alone confirms {confirmed}. Games that share code may share a defect.

{varied} findings need changed parameters. Some of those values make no sense as a game, and are
here because the game accepts them.

Each finding has a script with its shrunk moves, which needs only `pip install open_spiel`, and then
the way in which that script fails. The two files that `efg_game` and `nfg_game` load are in
`benchmarks/openspiel_games.py`.
"""


def _entry(finding: Row) -> Iterator[str]:
    summary = html.escape(finding["message"].partition("\n")[0][:_SHOWN_CHARACTERS], quote=False)
    yield f"\n<details><summary><code>{html.escape(finding['spec'])}</code>: {summary}</summary>\n"
    yield f"```python\n{finding['script']}```\n"
    if finding["location"]:
        yield f"At `{finding['location']}`.\n"
    if finding["pyspiel"]:
        yield f"```text\n{finding['pyspiel'][:_SHOWN_CHARACTERS]}\n```\n"
    else:
        yield "**Not confirmed:** in pyspiel this script ends with no error.\n"
    yield "</details>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=Path, default=ROWS)
    path = parser.parse_args().rows
    if not (rows := read_rows(path)):
        raise SystemExit(f"{path} has no rows; benchmarks/openspiel_sweep.py writes them")
    PAGE.write_text(page(rows))


if __name__ == "__main__":
    main()
