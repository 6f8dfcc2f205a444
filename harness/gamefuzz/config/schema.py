"""The config's JSON Schema: `python -m gamefuzz.config.schema > configs/schema.json`."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, NoDefault

from gamefuzz.config.model import ANCHOR_PREFIX, Config
from gamefuzz.config.options import options_schema
from gamefuzz.engines.aflpp import AFLPP
from gamefuzz.engines.libfuzzer import LIBFUZZER


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def get_default_value(self, schema: Any) -> Any:
        """None and () stand for "not set", which an editor should not offer as a value."""
        default = super().get_default_value(schema)
        return NoDefault if default in (None, ()) else default


def config_schema() -> str:
    schema: dict[str, Any] = {
        "$schema": _Generator.schema_dialect,
        **Config.model_json_schema(schema_generator=_Generator),
        "anyOf": [{"required": ["games"]}, {"required": ["programs"]}],
        "patternProperties": {f"^{ANCHOR_PREFIX}": {"description": "A place for YAML anchors."}},
    }
    for section in (schema, schema["$defs"]["VariantSection"]):
        section["additionalProperties"] = False
        for engine in (LIBFUZZER, AFLPP):
            schema["$defs"][engine.name] = options_schema(engine)
            section["properties"][engine.name] = {"$ref": f"#/$defs/{engine.name}"}
    return json.dumps(schema, indent=2) + "\n"


if __name__ == "__main__":
    print(config_schema(), end="")
