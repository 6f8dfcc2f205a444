"""Lists the names that a config or a command may use."""

from gamefuzz import plugins
from gamefuzz.config.loading import shipped_configs
from gamefuzz.engines import Engine
from gamefuzz.model.games import Framework, shipped_games
from gamefuzz.model.variants import Variant


def list_names() -> dict[str, dict[str, str]]:
    """Returns the `games`, `variants`, `engines` and `configs`, each name with a description."""
    return {
        "games": {
            name: ", ".join(framework for framework in Framework if game.source(framework))
            for name, game in shipped_games().items()
        },
        "variants": _described(plugins.variants()),
        "engines": _described(plugins.engines()),
        "configs": {
            name: _opening_comment(path.read_text(encoding="utf-8"))
            for name, path in shipped_configs().items()
        },
    }


def plugin_failures() -> list[str]:
    """Returns a message for each installed plug-in that could not be loaded."""
    return [*plugins.variants().failures, *plugins.engines().failures]


def _described(registry: plugins.Registry[Variant] | plugins.Registry[Engine]) -> dict[str, str]:
    described = {}
    for name, part in registry.parts.items():
        remarks = [f"also: {alias}" for alias in part.aliases] if isinstance(part, Variant) else []
        remarks += [f"from {registry.packages[name]}"] if name in registry.packages else []
        described[name] = part.summary + "".join(f" ({remark})" for remark in remarks)
    return described


def _opening_comment(config: str) -> str:
    """Returns the first sentence of the comment at the top of a config."""
    lines = []
    for line in config.splitlines():
        if not line.startswith("# "):
            break
        if line.startswith("# yaml-language-server:"):
            continue
        lines.append(line.removeprefix("# "))
    return " ".join(lines).partition(". ")[0].removesuffix(".")
