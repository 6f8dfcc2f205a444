"""The earlier names of what is now in targets/places.py and targets/stacks.py."""

import re
from pathlib import Path

from gamefuzz.targets.places import Place, SourceMap, shown_path
from gamefuzz.targets.stacks import author_line, call_stack

__all__ = ["Atlas", "Place", "shown_path"]


class Atlas(SourceMap):
    def crash_site(self, binary: Path, message: str) -> Place | None:
        addresses = [int(each, 16) for each in re.findall(r"(?:\bpc|#\d+) (0x[0-9a-f]+)", message)]
        return author_line(call_stack(binary, addresses, self))
