commit: e52da915f3243f5e4025cc46e56f3b569a7f2b44
defect: >-
  The fill of an empty region stopped once it had touched both colours. What it left unmarked could
  then be counted as one side's territory.
game: go
rule_bug: true
edits:
  - file: open_spiel/games/go/go_board.cc
    sha256: 90b60e8b2f0938bcccbfdbc45540b2c83c8d254add50cf591a9b112d4b0f963d
    after: 615
    code: |
      gf_bug_reached();
      if (*reached_white && *reached_black) return 0;
trace: ["B e2 [23]", "W b4 [58]", "B e3 [42]", "W PASS [361]", "B PASS [361]"]
