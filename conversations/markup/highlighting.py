"""Colouring code by its language."""

from html import escape
from itertools import groupby

# Pygments has hundreds more. Each takes memory once used, and some are very slow on odd text.
LANGUAGES = frozenset(
    """bash c c# c++ cpp cs csharp css diff go html ini java javascript js json jsx kotlin latex php
    powershell py python python3 r ruby rust sh shell sql swift tex toml ts tsx typescript vb.net
    vbscript xml yaml zsh""".split()  # noqa: SIM905
)
ALIASES = {"yml": "yaml", "vb": "vb.net", "vba": "vb.net"}
CLASSES = {
    "Token.Comment": "comment",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Name.Tag": "keyword",
    "Token.Generic.Deleted": "keyword",
    "Token.Literal.String": "string",
    "Token.Generic.Inserted": "string",
    "Token.Literal.Number": "number",
    "Token.Name.Builtin": "name",
    "Token.Name.Function": "name",
    "Token.Name.Class": "name",
}


def highlighted(code: str, language: str) -> str:
    """As HTML. Code in another language is only escaped."""
    language = ALIASES.get(language.lower(), language.lower())
    if language not in LANGUAGES:
        return escape(code)
    from pygments.lexers import get_lexer_by_name

    tokens = get_lexer_by_name(language, stripnl=False, ensurenl=False).get_tokens(code)
    pieces = []
    for name, run in groupby(tokens, lambda token: _class_of(str(token[0]))):
        text = escape("".join(text for _, text in run))
        pieces.append(f'<span class="{name}">{text}</span>' if name else text)
    return "".join(pieces)


def _class_of(kind: str) -> str:
    return next((name for start, name in CLASSES.items() if kind.startswith(start)), "")
