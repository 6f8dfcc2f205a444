"""The sanitizers that a target can be compiled with."""

from enum import StrEnum


class Sanitizer(StrEnum):
    NONE = "none"
    ADDRESS = "address"

    @property
    def flags(self) -> tuple[str, ...]:
        return () if self is Sanitizer.NONE else (f"-fsanitize={self.value}",)
