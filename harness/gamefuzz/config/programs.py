"""Puts together the programs that a config lists, from shipped ones and the config's own keys."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from gamefuzz.config.experiment import ProgramEntry
from gamefuzz.config.locating import at, locate
from gamefuzz.config.model import Config, ProgramSection
from gamefuzz.config.names import look_up, safe_name
from gamefuzz.documents import Document, Place, fold
from gamefuzz.errors import InputError, quoted
from gamefuzz.model.programs import Program, shipped_programs, split_command

_SHIPPED_GRAMMAR = "sip"
_OWN_KEYS = ("command", "port", "grammar")
_PLAIN_KEYS = ("port", "sender_port", "start", "retaint")


def read_programs(config: Config, document: Document) -> tuple[ProgramEntry, ...]:
    entries, games = [], set(map(fold, config.games))
    for name, section in config.programs.items():
        if fold(name) in games:
            raise document.error(("programs", name), "a game has this name too; rename one")
        program = _program(name, section, document, ("programs", name))
        if program.port == program.sender_port:
            cause = f"messages are sent from port {program.port}; set another `sender_port`"
            raise document.error(("programs", name), cause)
        entries.append(ProgramEntry(program, section.trials or config.trials))
    return tuple(entries)


def _program(name: str, section: ProgramSection, document: Document, place: Place) -> Program:
    given = _grammar(section, document, place)
    given |= {key: value for key in _PLAIN_KEYS if (value := getattr(section, key)) is not None}
    if section.probe is not None:
        given["probe"] = section.probe.encode()
    if section.command:
        with at(document, *place, "command"):
            given |= {"command": _command(section.command, document), "package": None}
    files = _files(section, document, place)
    with at(document, *place):
        if section.command and not section.use:
            for key in (key for key in _OWN_KEYS if key not in given):
                raise InputError(f"a program of your own needs the key `{key}`")
            return Program(name=safe_name(name), files=files, **given)
    with at(document, *place, *(["use"] if section.use else [])):
        try:
            base = look_up("program", section.use or name, shipped_programs())
        except InputError as error:
            raise InputError(f"{error} (a program of your own needs a `command`)") from None
    with at(document, *place):
        label = safe_name(name) if section.use else base.name
    return replace(base, name=label, files={**base.files, **files}, **given)


def _command(words: tuple[str, ...], document: Document) -> tuple[str, ...]:
    """A bare name is looked for on PATH, when the program is started."""
    prefix, executable, arguments = split_command(words)
    if "/" not in executable:
        return words
    return (*prefix, str(locate(executable, document, "file", os.path.isfile)), *arguments)


def _grammar(section: ProgramSection, document: Document, place: Place) -> dict[str, Any]:
    """Another grammar does not inherit a shipped program's seeds and template."""
    given: dict[str, Any] = {}
    if section.grammar and fold(section.grammar) == _SHIPPED_GRAMMAR:
        phone = next(iter(shipped_programs().values()))
        given = {key: getattr(phone, key) for key in ("grammar", "start", "seeds", "template")}
    elif section.grammar:
        with at(document, *place, "grammar"):
            path = locate(section.grammar, document, "file", os.path.isfile)
            if not section.start:
                raise InputError("needs `start` beside it: the rule for a whole message")
        given = {"grammar": path, "seeds": (), "template": None}
    if section.seeds:
        with at(document, *place, "seeds"):
            given["seeds"] = tuple(seed for it in section.seeds for seed in _seeds(it, document))
    if section.template:
        with at(document, *place, "template"):
            given["template"] = locate(section.template, document, "file", os.path.isfile)
    return given


def _seeds(text: str, document: Document) -> list[Path]:
    path = locate(text, document, "file or folder", os.path.exists)
    seeds = sorted(filter(Path.is_file, path.glob("[!.]*"))) if path.is_dir() else [path]
    if not seeds:
        raise InputError(f"the folder {quoted(text)} holds no file")
    return seeds


def _files(section: ProgramSection, document: Document, place: Place) -> dict[str, bytes]:
    files = {}
    for name, source in section.files.items():
        with at(document, *place, "files", name):
            inside = PurePosixPath(name)
            if inside.is_absolute() or not inside.parts or {"..", "~"} & {*inside.parts}:
                raise InputError("must be a path within the program's home, such as .config/rc")
            if name.endswith("/") != (source is None):
                raise InputError("write `NAME: FILE` for a file, and `NAME/:` for an empty folder")
            path = locate(source, document, "file", os.path.isfile) if source else None
            try:
                files[name] = path.read_bytes() if path else b""
            except OSError as error:
                raise InputError(f"cannot read {path}: {error.strerror}") from None
    return files
