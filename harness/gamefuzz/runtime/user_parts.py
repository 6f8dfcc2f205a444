"""Reads a user's mutator, decoder or seed corpus, and compiles the first two."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from gamefuzz.build.cache import BuildCache, RecipeError
from gamefuzz.build.recipe import CC, CXX, OPTIMISATION, Recipe
from gamefuzz.errors import InputError
from gamefuzz.model.variants import UserFiles, Variant
from gamefuzz.runtime.recipes import HEADERS

MAX_CORPUS_MB = 64
"""A corpus goes to a Dask worker with each trial, so it has to be small."""

_COMPILERS = {".c": (CC,), **dict.fromkeys((".cc", ".cpp", ".cxx"), (CXX, "-std=c++20"))}
_FUNCTIONS = {
    "mutator": ("LLVMFuzzerCustomMutator",),
    "decoder": ("decoder_open", "decoder_pick", "decoder_raw", "decoder_position"),
}
_INCLUDE = re.compile(rb'^\W*#[ \t]*include[ \t]*"([^"\n\0]+)"', re.MULTILINE)
_NOT_DEFINED = re.compile(r"required symbol [`'](\w+)' not defined")
_DESKTOP_FILES = ("Thumbs.db", "desktop.ini")
_SHOWN_LINES = 30


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def read_file(path: str | os.PathLike[str]) -> UserFiles:
    """Reads the one file that an engine's option names, such as a dictionary."""
    file = Path(path).absolute()
    return UserFiles(file.parent, ((file.name, _read(file)),))


def read_code(path: str | os.PathLike[str]) -> UserFiles:
    """Reads a C or C++ file, and each file that it includes by a relative path in quotes."""
    main = Path(os.path.normpath(Path(path).absolute()))
    if main.suffix.lower() not in _COMPILERS:
        raise InputError(f"{main} is not a C or C++ file, which ends in .c or .cc")
    contents: dict[Path, bytes] = {}
    pending = [main]
    while pending:
        if (file := pending.pop(0)) not in contents:
            contents[file] = _read(file)
            names = [Path(os.fsdecode(name)) for name in _INCLUDE.findall(contents[file])]
            beside = (os.path.normpath(file.parent / it) for it in names if not it.is_absolute())
            pending += map(Path, filter(os.path.isfile, beside))
    folder = Path(os.path.commonpath([file.parent for file in contents]))
    return UserFiles(
        folder, tuple((file.relative_to(folder).as_posix(), it) for file, it in contents.items())
    )


def read_corpus(path: str | os.PathLike[str]) -> UserFiles:
    """Reads the files in and below a folder, in the order of their names.

    Empty files are left out, as the engines leave them, and so are those that a desktop hides.
    """
    folder = Path(path).absolute()
    found = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*")}
    sizes = {
        name: size
        for name, file in sorted(found.items())
        if "/." not in f"/{name}" and file.name not in _DESKTOP_FILES
        if file.is_file() and (size := file.stat().st_size)
    }
    if not sizes:
        raise InputError(f"{folder} holds no input; put one input in each file")
    if sum(sizes.values()) > MAX_CORPUS_MB << 20:
        raise InputError(f"{folder} holds over {MAX_CORPUS_MB} MB, the limit for a corpus")
    if odd := [name for name in sizes if not name.isprintable()]:
        raise InputError(f"the name {odd[0]!a} in {folder} is not text; rename that file")
    return UserFiles(folder, tuple((name, _read(found[name])) for name in sizes))


def compile_parts(cache: BuildCache, variant: Variant) -> Iterator[Recipe]:
    """Compiles the variant's own mutator and decoder. A fault in either raises InputError."""
    for role, part in (("mutator", variant.mutator), ("decoder", variant.decoder)):
        if isinstance(part, UserFiles):
            recipe = _recipe(role, part)
            try:
                cache.make(recipe)
            except RecipeError as error:
                raise InputError(_complaint(role, part, error.output)) from None
            yield recipe


def _recipe(role: str, part: UserFiles) -> Recipe:
    """Like the runtime, a part is not instrumented, so it adds no coverage."""
    compiler = (*_COMPILERS[Path(part.main).suffix.lower()], OPTIMISATION, "-I.")
    language = "c" if compiler[0] == CC else "c++"
    required = (f"-Wl,--require-defined={name}" for name in _FUNCTIONS[role])
    commands = (
        (*compiler, "-c", "-x", language, f"{role}/{part.main}", "-o", "part.o"),
        (CC, "-r", *required, "part.o", "-o", f"{role}.o"),
    )
    files = {**HEADERS, **{f"{role}/{name}": content for name, content in part.files}}
    return Recipe(f"the {role} {part.main}", commands, (f"{role}.o",), files)


def _complaint(role: str, part: UserFiles, output: str) -> str:
    main = part.folder / part.main
    if missing := sorted(_NOT_DEFINED.findall(output)):
        return (
            f"the {role} {main} does not define {', '.join(missing)}; "
            'it must not be static, and in C++ it must be extern "C"'
        )
    text = re.sub(rf"(?m)(^|from )(?:\./)?{role}/", lambda it: f"{it[1]}{part.folder}/", output)
    return "\n".join([f"the {role} {main} does not compile:", *text.splitlines()[:_SHOWN_LINES]])
