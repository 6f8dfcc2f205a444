from dataclasses import replace

import pytest

from gamefuzz.config import load_experiment
from gamefuzz.errors import InputError
from gamefuzz.model.programs import Program, shipped_programs

OWN = "programs:\n  mine:\n    command: server\n    port: 7000\n"
SIP = f"{OWN}    grammar: sip\n"


def load(folder, text):
    for name in ("g.abnf", "rc", "bin/server", "seeds/b", "seeds/a", "seeds/.hidden", "none/.x"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(name)
    (folder / "c.yaml").write_text(text)
    return load_experiment(folder / "c.yaml")


@pytest.mark.parametrize("text", ["{linphone: {}}", "[Linphone]", "LINPHONE", "\n  linphone:"])
def test_a_shipped_program_needs_only_its_name(tmp_path, text):
    (entry,) = load(tmp_path, f"trials: 4\nprograms: {text}").programs
    assert (entry.program, entry.trials) == (shipped_programs()["linphone"], 4)


def test_keys_change_a_shipped_program(tmp_path):
    text = "programs: {again: {use: baresip, retaint: yes, files: {accounts: rc}, trials: 2}}"
    (entry,), phone = load(tmp_path, text).programs, shipped_programs()["baresip"]
    files = {**phone.files, "accounts": b"rc"}
    assert entry.program == replace(phone, name="again", retaint=True, files=files)
    assert entry.trials == 2


def test_a_program_of_your_own(tmp_path):
    text = """
programs:
  mine:
    command: bin/server --name 'a b' -p 7000
    files: {.config/rc: rc, data/: }
    port: 7000
    sender-port: 7001
    probe: "\\r\\n"
    grammar: g.abnf
    start: line
    seeds: [seeds, rc]
"""
    assert load(tmp_path, text).programs[0].program == Program(
        "mine",
        (str(tmp_path / "bin/server"), "--name", "a b", "-p", "7000"),
        {".config/rc": b"rc", "data/": b""},
        7000,
        tmp_path / "g.abnf",
        "line",
        (tmp_path / "seeds/a", tmp_path / "seeds/b", tmp_path / "rc"),
        sender_port=7001,
        probe=b"\r\n",
    )


def test_a_grammar_brings_its_own_seeds_and_template(tmp_path):
    own, phone = load(tmp_path, SIP).programs[0].program, shipped_programs()["twinkle"]
    assert (own.grammar, own.seeds, own.template) == (phone.grammar, phone.seeds, phone.template)
    other = load(tmp_path, "programs: {twinkle: {grammar: g.abnf, start: a}}").programs[0].program
    assert (other.command, other.seeds, other.template) == (phone.command, (), None)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("programs:\n  linfone:\n", 2, "did you mean linphone"),
        ("programs: {}", 1, "name a program"),
        (OWN, 2, "needs the key `grammar`"),
        (f"{OWN}    grammar: g.abnf\n", 5, "needs `start`"),
        (f"{SIP}    host: 127.0.0.2\n", 6, "unknown key 'host'"),
        (f"{SIP}    sender_port: 7000\n", 2, "another `sender_port`"),
        (f"{SIP}    seeds: none\n", 6, "holds no file"),
        (f"{SIP}    files: {{../rc: rc}}\n", 6, "within the program's home"),
        (f"{SIP}    files: {{rc: }}\n", 6, "`NAME: FILE`"),
        (SIP.replace("server", "server 'a"), 3, "No closing quotation"),
        (SIP.replace("server", "./server"), 3, "there is no file"),
        (f"{SIP}games: {{mine: {{openspiel: go}}}}\n", 2, "a game has this name"),
        (f"{SIP}variants: [rlc-full]\n", 6, "add `games`"),
    ],
)
def test_a_wrong_program_is_refused_by_line(tmp_path, text, line, cause):
    with pytest.raises(InputError, match=f"c.yaml:{line}: .*{cause}"):
        load(tmp_path, text)
