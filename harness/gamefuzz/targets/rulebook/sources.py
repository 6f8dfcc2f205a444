"""Finds the files of an RL game, as rlc would."""

import re
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.model.games import RuleBookSource

_IMPORT = re.compile(rb"^import[ \t]+(\w+(?:[ \t]*\.[ \t]*\w+)*)", re.MULTILINE)


def locate(source: RuleBookSource) -> dict[str, Path]:
    """Each file by the name that a build knows it by, the main file first.

    An import that is in none of the game's folders is left to rlc's standard library.
    """
    for folder in source.include:
        if not folder.is_dir():
            raise InputError(f"the include path {folder} is not a folder")
    folders = (*source.include, source.path.parent)
    # rlc would take a leading - or @ for an option, and any other ending for an object file.
    main = source.path.name.lstrip("-@").removesuffix(".rl") + ".rl"
    files = {main: source.path}
    unread = [source.path]
    while unread:
        for module in _IMPORT.findall(read_source(unread.pop())):
            name = "/".join(part.strip() for part in module.decode().split(".")) + ".rl"
            found = next((folder / name for folder in folders if (folder / name).is_file()), None)
            if found and name not in files:
                files[name] = found
                unread.append(found)
    return files


def read_source(path: Path) -> bytes:
    """The file as rlc takes it, which is its own bytes unless it starts with a byte-order mark."""
    from bs4.dammit import EncodingDetector  # Imported late, since a trial never needs it.

    try:
        data, encoding = EncodingDetector.strip_byte_order_mark(path.read_bytes())
        return data if encoding in (None, "utf-8") else data.decode(encoding).encode()
    except OSError as error:
        raise InputError(f"cannot read the game {path}: {error.strerror}") from None
    except UnicodeError:
        raise InputError(f"cannot read the game {path}: save it as UTF-8") from None


def source_files(source: RuleBookSource) -> dict[str, bytes]:
    return {name: read_source(path) for name, path in locate(source).items()}


def with_real_paths(message: str, source: RuleBookSource) -> str:
    """A compiler's or a target's message, with the user's own paths before each line number."""
    files = locate(source)
    names = "|".join(map(re.escape, files))
    return re.sub(rf"(?m)^(?:\./)?({names})(?=:\d)", lambda name: str(files[name[1]]), message)
