"""The part of JSON Schema that both OpenAI and Anthropic accept for structured output."""

import json
from typing import Any

Schema = dict[str, Any]

ACCEPTED = {"type", "title", "description", "enum", "const", "$ref"}


def strict(schema: Schema) -> Schema:
    """Objects are closed and need every property. Bounds and the like move to the description."""
    if "$ref" in schema and "$defs" not in schema:
        return {"$ref": schema["$ref"]}
    kept: Schema = {}
    hints = {}
    for word, value in schema.items():
        if word in {"properties", "$defs"}:
            kept[word] = {name: strict(part) for name, part in value.items()}
        elif word in {"anyOf", "oneOf"}:
            kept["anyOf"] = [strict(part) for part in value]
        elif word == "items":
            kept[word] = strict(value)
        elif word in ACCEPTED:
            kept[word] = value
        elif word not in {"required", "additionalProperties"}:
            hints[word] = value
    if schema.get("type") == "object":
        kept |= {"required": list(schema.get("properties", {})), "additionalProperties": False}
    if hints:
        kept["description"] = f"{schema.get('description', '')} {json.dumps(hints)}".strip()
    return kept
