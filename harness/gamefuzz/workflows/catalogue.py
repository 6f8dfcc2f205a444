"""The names that a config or a command may use."""

from gamefuzz import plugins
from gamefuzz.config.loading import shipped_configs
from gamefuzz.model.games import Framework, shipped_games
from gamefuzz.model.variants import Variant


def list_names() -> dict[str, dict[str, str]]:
    """The shipped `games`, `variants`, `engines` and `configs`: each name with a description."""
    return {
        "games": {
            name: ", ".join(framework for framework in Framework if game.source(framework))
            for name, game in shipped_games().items()
        },
        "variants": {
            name: _describe(variant) for name, variant in plugins.variants().parts.items()
        },
        "engines": {name: engine.summary for name, engine in plugins.engines().parts.items()},
        "configs": {
            name: _opening_comment(path.read_text(encoding="utf-8"))
            for name, path in shipped_configs().items()
        },
    }


def _describe(variant: Variant) -> str:
    return variant.summary + "".join(f" (also: {alias})" for alias in variant.aliases)


def _opening_comment(config: str) -> str:
    """Its first sentence."""
    lines = []
    for line in config.splitlines():
        if not line.startswith("# "):
            break
        if line.startswith("# yaml-language-server:"):
            continue
        lines.append(line.removeprefix("# "))
    return " ".join(lines).partition(". ")[0].removesuffix(".")
