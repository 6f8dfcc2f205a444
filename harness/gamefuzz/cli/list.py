"""`gamefuzz list`."""

import json
from typing import Annotated

import typer


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead.")] = False,
) -> None:
    """List the games, variants, engines and configs, with those of plug-ins."""
    from gamefuzz.workflows.catalogue import list_names, plugin_failures

    groups = list_names()
    if as_json:
        print(json.dumps(groups, indent=2))
        return
    width = max(len(name) for group in groups.values() for name in group)
    for title, group in groups.items():
        print(f"{title}:")
        for name, description in group.items():
            print(f"  {name:{width}}  {description}".rstrip())
    if failures := plugin_failures():
        print("failed to load:", *failures, sep="\n  ")
