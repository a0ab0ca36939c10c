import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations.markup.rendering import Mark, markdown, marked
from conversations.replies.figures.mentions import mentions


def shown(text):
    found = [mention.figure for mention in mentions(text)]
    return marked(text, [Mark(figure.start, figure.end, "«", "»") for figure in found])


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**Total:**$500", "<strong>Total:</strong>«$500»"),
        ("月供是**1,509元**。", "<strong>«1,509元»</strong>"),
        ("**30** years", "<strong>«30»</strong> years"),
        ("\\$500 and 1500*12", "«$500» and «1500»*12"),
        ("|a|b|\n|-|-|\n|$500|6%|", "<td>«$500»</td>\n<td>«6%»</td>"),
        ("`$500` or $500", "<code>$500</code> or «$500»"),
        ("```\n$500\n```", "<code>$500\n</code>"),
        ("```py\na = 1500.50\n```", '<span class="number">1500.50</span>'),
        ("\\(x = 1,500\\) is $1,500", "<mn>1,500</mn></mrow></math></span> is «$1,500»"),
        ("[" * 600 + " $500", "[ «$500»"),
        ("[$500](https://example.org/$500) $500", ">$500</a> «$500»"),
        ("250. Pay $500", '<ol start="250">\n<li>Pay «$500»</li>'),
        ("<b>$500</b>", "&lt;b&gt;«$500»&lt;/b&gt;"),
    ],
)
def test_marks_sit_inside_markdown(text, html):
    assert html in shown(text)


PIECES = ["$500", "6.5%", "30 years", "-1,450", "2", "two hundred", "€", "rent", "is", "your"]
PIECES += [*"*_`[]()<>|#&\\:.!\n ", "**", "\n\n", "```", " ", " ", "](https://a.example/9)"]
PIECES += ["$", "$$", "\\(", "\\)", "=", "x", "月", "שלום"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_marks_change_nothing_else(text):
    unseen = re.compile("[«»]")
    assert unseen.sub("", shown(text)) == unseen.sub("", markdown(text))
