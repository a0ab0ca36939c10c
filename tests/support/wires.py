"""The scripted model in three APIs. Scripts are in Ollama's shape, which the others translate.

The OpenAI and Anthropic wires refuse the requests that those APIs are known to refuse.
"""

import json
import re


class Invalid(Exception):
    pass


def require(condition, complaint):
    if not condition:
        raise Invalid(complaint)


def check_schema(part):
    if isinstance(part, list):
        for item in part:
            check_schema(item)
    elif isinstance(part, dict):
        require(not {"maxItems", "maxLength", "minimum", "default"} & part.keys(), "unsupported")
        if part.get("type") == "object":
            require(part.get("additionalProperties") is False, "additionalProperties must be false")
            require(part.get("required") == list(part["properties"]), "all must be required")
        check_schema(list(part.values()))


def fragments(arguments):
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return re.findall(".{1,5}", text)


def sse(data, event=None):
    name = f"event: {event}\n" if event else ""
    return f"{name}data: {json.dumps(data, ensure_ascii=False)}\n\n"


class OllamaWire:
    content_type = "application/x-ndjson"

    def key(self, headers):
        return None

    def read(self, body, headers):
        for call in [call for m in body["messages"] for call in m.get("tool_calls", [])]:
            require(isinstance(call["function"]["arguments"], dict), "cannot unmarshal arguments")
        return body

    def error(self, message):
        return {"error": message}

    def write(self, chunk):
        return json.dumps(chunk) + "\n"


class OpenAIWire:
    content_type = "text/event-stream"
    calls = 0

    def key(self, headers):
        return headers.get("Authorization", "").removeprefix("Bearer ")

    def read(self, body, headers):
        require(body.get("tools") != [], "tools is too short")
        self.wants_usage = body.get("stream_options", {}).get("include_usage")
        unanswered = []
        for message in body["messages"]:
            if message["role"] == "tool":
                require(message["tool_call_id"] in unanswered, "a result must follow its call")
                unanswered.remove(message["tool_call_id"])
                continue
            require(not unanswered, "a call must be followed by its result")
            for call in message.get("tool_calls", []):
                require(call["type"] == "function", "a call needs a type")
                require(call["function"]["arguments"].endswith("}"), "arguments must be JSON")
                require(re.fullmatch("[a-zA-Z0-9]{9}", call["id"]), "Mistral wants an id of 9")
                unanswered.append(call["id"])
        if "response_format" not in body:
            return body
        schema = body["response_format"]["json_schema"]["schema"]
        check_schema(schema)
        return body | {"format": schema}

    def error(self, message):
        return {"error": {"message": message, "type": "error"}}

    def write(self, chunk):
        if "error" in chunk:
            return sse(self.error(chunk["error"]))
        if chunk.get("done"):
            reason = {"refusal": "content_filter"}.get(chunk["done_reason"], chunk["done_reason"])
            usage = {"prompt_tokens": 123, "completion_tokens": chunk["eval_count"]}
            counts = sse({"choices": [], "usage": usage}) if self.wants_usage else ""
            return f"{self.delta({}, reason)}{counts}data: [DONE]\n\n"
        message = chunk["message"]
        deltas = [{"content": message["content"], "reasoning_content": message.get("thinking")}]
        for call in message.get("tool_calls", []):
            index, self.calls = self.calls, self.calls + 1
            parts = [{"id": f"call_{index}", "function": {"name": call["function"]["name"]}}]
            parts += [
                {"function": {"arguments": f}} for f in fragments(call["function"]["arguments"])
            ]
            deltas += [{"tool_calls": [{"index": index, **part}]} for part in parts]
        return "".join(map(self.delta, deltas))

    def delta(self, delta, finish=None):
        return sse({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


class AnthropicWire:
    content_type = "text/event-stream"
    blocks = 0
    has_started = False

    def key(self, headers):
        return headers.get("x-api-key", "")

    def read(self, body, headers):
        require(headers.get("anthropic-version"), "anthropic-version is required")
        require(body.get("max_tokens", 0) > 0, "max_tokens is required")
        require(body.get("temperature", 1) <= 1, "out of range")
        require(all("input_schema" in t for t in body.get("tools", [])), "input_schema is required")
        messages = [{"role": "system", "content": body["system"]}] if "system" in body else []
        unanswered = []
        for turn in body["messages"]:
            require(turn["role"] in {"user", "assistant"}, "unexpected role")
            results = [block.get("tool_use_id") for block in turn["content"][: len(unanswered)]]
            require(results == unanswered, "results must come first in the very next message")
            unanswered = [block["id"] for block in turn["content"] if block["type"] == "tool_use"]
            require(body.get("tools") or not unanswered, "tool_use needs tools to be defined")
            messages += [self.message(turn["role"], block) for block in turn["content"]]
        if "output_config" in body:
            body = body | {"format": body["output_config"]["format"]["schema"]}
            check_schema(body["format"])
        return body | {"messages": messages}

    def message(self, role, block):
        if block["type"] == "tool_result":
            return {"role": "tool", "content": block["content"]}
        if block["type"] == "tool_use":
            require(isinstance(block["input"], dict), "input must be an object")
            call = {"function": {"name": block["name"], "arguments": block["input"]}}
            return {"role": role, "content": "", "tool_calls": [call]}
        require(block["text"].strip(), "text blocks must not be blank")
        return {"role": role, "content": block["text"]}

    def error(self, message):
        return {"type": "error", "error": {"type": "api_error", "message": message}}

    def write(self, chunk):
        return "".join(sse(event, event["type"]) for event in self.events(chunk))

    def events(self, chunk):
        if not self.has_started:
            self.has_started = True
            usage = {"input_tokens": 100, "cache_read_input_tokens": 23, "output_tokens": 1}
            yield from [{"type": "message_start", "message": {"usage": usage}}, {"type": "ping"}]
        message = chunk.get("message", {})
        for kind, text in [("thinking", message.get("thinking")), ("text", message.get("content"))]:
            if text:
                yield from self.block({"type": kind, kind: ""}, f"{kind}_delta", kind, [text])
        for call in [call["function"] for call in message.get("tool_calls", [])]:
            start = {"type": "tool_use", "id": f"toolu_{self.blocks}", "name": call["name"]}
            parts = fragments(call["arguments"])
            yield from self.block(start | {"input": {}}, "input_json_delta", "partial_json", parts)
        if "error" in chunk:
            yield self.error(chunk["error"])
        if chunk.get("done"):
            reasons = {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}
            delta = {"stop_reason": reasons[chunk["done_reason"]]}
            usage = {"input_tokens": None, "output_tokens": chunk["eval_count"]}
            yield {"type": "message_delta", "delta": delta, "usage": usage}
            yield {"type": "message_stop"}

    def block(self, start, kind, field, parts):
        index, self.blocks = self.blocks, self.blocks + 1
        yield {"type": "content_block_start", "index": index, "content_block": start}
        for part in parts:
            delta = {"type": kind, field: part}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}


def wire_for(path, headers):
    if path.startswith("/api/"):
        return OllamaWire()
    is_anthropic = path == "/v1/messages" or "anthropic-version" in headers
    return AnthropicWire() if is_anthropic else OpenAIWire()
