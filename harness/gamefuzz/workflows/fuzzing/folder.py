"""Where a hunt keeps its findings, and the corpus that lets the next one go on."""

import hashlib
import itertools
from pathlib import Path

from gamefuzz.errors import InputError
from gamefuzz.files import replace_file
from gamefuzz.model.findings import Finding
from gamefuzz.model.variants import Variant
from gamefuzz.storage.findings import read_stored_finding, save_finding


class HuntFolder:
    def __init__(self, path: Path, variant: Variant) -> None:
        self.path = path
        # The same bytes are other moves under another variant.
        self.corpus = path / "corpus" / variant.name
        try:
            self.corpus.mkdir(parents=True, exist_ok=True)
        except (FileExistsError, NotADirectoryError, PermissionError) as error:
            raise InputError(
                f"cannot keep findings in {path}: {error.strerror}; give --out another folder"
            ) from None

    def save(self, finding: Finding) -> Path:
        """As KIND-1.json, KIND-2.json and so on. It replaces only an earlier copy of itself."""
        paths = (self.path / f"{finding.kind}-{number}.json" for number in itertools.count(1))
        path = next(path for path in paths if not path.exists() or _holds(path, finding))
        save_finding(finding, path)
        return path

    def save_unconfirmed(self, data: bytes) -> Path:
        path = self.path / f"unconfirmed-{_name(data)[:8]}.input"
        replace_file(path, data)
        return path

    def add_input(self, data: bytes) -> None:
        if data:
            replace_file(self.corpus / _name(data), data, durable=False)

    def drop_input(self, data: bytes) -> None:
        (self.corpus / _name(data)).unlink(missing_ok=True)


def _name(data: bytes) -> str:
    """As libFuzzer names an input."""
    return hashlib.sha1(data, usedforsecurity=False).hexdigest()


def _holds(path: Path, finding: Finding) -> bool:
    try:
        stored = read_stored_finding(path)
    except InputError:
        return False
    shared = ("game", "framework", "depth", "sanitizer", "location", "moves")
    return all(getattr(stored, key) == getattr(finding, key) for key in shared)
