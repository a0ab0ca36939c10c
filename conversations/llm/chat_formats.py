"""Go templates, in which Ollama lays out a chat for the model to read."""

import re

# Since 0.14, Ollama prints these as Go structs, where the model was trained on JSON.
PRINTED_AS_STRUCT = re.compile(r"(\{\{-?\s*)((?:\$\w+)?\.Function(?:\.Parameters)?\s*-?\}\})")

CHATML = """\
{{ range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""

# SmolLM2 learnt to call tools as one JSON list, but saw no results, so it is told to use them.
# Ollama looks for calls after the text that follows `if .ToolCalls`.
SMOLLM2_WITH_TOOLS = """\
{{ if or .System .Tools }}<|im_start|>system
{{ .System }}{{ if .Tools }}{{ if .System }}

{{ end }}You are an expert in composing functions. You have access to the following tools:
<tools>{{ json .Tools }}</tools>

If the question needs a tool, reply in this format and with no other text:
<tool_call>[
{"name": "func_name", "arguments": {"argument1": "value1", "argument2": "value2"}}
]</tool_call>
If it needs none, answer it in plain words.{{ end }}<|im_end|>
{{ end }}
{{- range .Messages }}
{{- if eq .Role "tool" }}<|im_start|>user
The tool returned:
{{ .Content }}

Now answer my question in plain words, using this result. Do not call a tool.<|im_end|>
{{ else if ne .Role "system" }}<|im_start|>{{ .Role }}
{{ .Content }}
{{- if .ToolCalls }}<tool_call>[
{{- range $number, $call := .ToolCalls }}{{ if $number }}, {{ end -}}
{"name": "{{ $call.Function.Name }}", "arguments": {{ json $call.Function.Arguments }}}
{{- end }}]</tool_call>
{{- end }}<|im_end|>
{{ end }}
{{- end }}<|im_start|>assistant
"""


def with_json_tools(template: str) -> str:
    return PRINTED_AS_STRUCT.sub(r"\1json \2", template)
