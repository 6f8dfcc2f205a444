"""Reads the `checks` key, which chooses among the checks of each variant's framework."""

from collections.abc import Iterator, Sequence

from gamefuzz.config.experiment import Experiment
from gamefuzz.config.locating import at
from gamefuzz.config.model import Config
from gamefuzz.config.names import look_up
from gamefuzz.documents import Document, Place, fold
from gamefuzz.errors import InputError
from gamefuzz.model.variants import Variant
from gamefuzz.targets.linking import KINDS

_ALL, _NONE = "all", "none"


def _available(variant: Variant) -> list[str]:
    """Checks are part of our drivers, so a framework's own fuzzer has none."""
    return [] if variant.stock else [check.name for check in KINDS[variant.framework].checks]


def read_checks(
    written: Sequence[str], variant: Variant, document: Document, place: Place
) -> frozenset[str]:
    """Returns those of the written checks that the variant has, as its framework spells them.

    At the top of a config a name may be any framework's. In an entry it must be the variant's.
    """
    anywhere = [check.name for kind in KINDS.values() for check in kind.checks]
    chosen: set[str] = set()
    for position, text in enumerate(written):
        with at(document, *place, "checks", position):
            if "," in text:
                raise InputError(f"write a list such as [{text[:80]}]")
            name = look_up("check", text, {it: it for it in (_ALL, _NONE, *anywhere)})
            if name in (_ALL, _NONE) and len(written) > 1:
                raise InputError(f"`{name}` stands alone; remove it, or the other names")
            own = [it for it in _available(variant) if name == _ALL or fold(it) == fold(name)]
            if place and not own and name != _NONE:
                has = ", ".join(_available(variant)) or "none"
                raise InputError(f"{variant.name} cannot run {name}; its checks are {has}")
            chosen.update(own)
    return frozenset(chosen)


def unrun_checks(config: Config, experiment: Experiment, document: Document) -> Iterator[str]:
    """Notes each of the experiment's checks that some variant does not have."""
    own = {it.label or it.use for it in config.variants if it.checks}
    entries = [entry for entry in experiment.variants if entry.label not in own]
    for position, text in enumerate(config.checks):
        lacking = [
            entry.label for entry in entries if not read_checks([text], entry.variant, document, ())
        ]
        if lacking and fold(text) != _NONE:
            cause = f"{', '.join(lacking)} cannot run `{text}`, and will go without it"
            yield document.problem(("checks", position), cause)
