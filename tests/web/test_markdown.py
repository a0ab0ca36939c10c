import re
import subprocess
import sys
from html import unescape

import pytest
from django.utils.html import escape, strip_tags

from conversations.markup.highlighting import ALIASES, LANGUAGES
from conversations.markup.rendering import markdown, without_markup


@pytest.mark.parametrize(
    "text",
    [
        "Save $200 now, $1,500 by May; between $5 and 10$",
        "2*3*4 and 100*(1+r)*12",
        "P*(1+r)*n, a*b*c, 5%*12*$30 and (1+r)**n - x**2",
        "月供 = 本金*利率*期数",
        "1000元*12个月*30年",
        "4111****1234 and 5500****9876",
        "$5 and $10, $5-$10, $5/$10, US$5 or R$ 10, and 5 $ à 10 $",
        "$5 + $3 = 8$, $ 5 = $ 5",
        "Price ($) = cost ($), from $$ to $$$, in $HOME/$USER",
        "每月$500，每年$6,000",
        "401(c) -- (r)",
        "[a](javascript:alert(1))",
        "[a](data:text/html,x)",
        "[a](/logout/)",
        "[a](//example.org)",
        "![](https://example.org/?d=salary)",
    ],
)
def test_shown_as_written(text):
    assert markdown(text) == f"<p>{text}</p>\n"


@pytest.mark.parametrize(
    "text", ["<script>x</script>", "<a hx-delete=/c>x</a>", "![<b>](https://example.org)"]
)
def test_html_is_text(text):
    assert markdown(text).count("<") == len(["<p>", "</p>"])


@pytest.mark.parametrize("address", ["https://example.org/a", "mailto:a@example.org"])
def test_a_link_opens_apart_and_names_no_referrer(address):
    assert f'href="{address}" target="_blank" rel="noopener noreferrer"' in markdown(
        f"[a]({address})"
    )


def test_tables_are_aligned_without_style_attributes():
    html = markdown("| Debt | APR |\n|---|--:|\n| Card | 22% |")
    assert '<td class="right">22%</td>' in html
    assert "style" not in html


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("**5** *6* **30**years", "<strong>5</strong> <em>6</em> <strong>30</strong>years"),
        ("**P*(1+r)*n** or **a**b", "<strong>P*(1+r)*n</strong> or <strong>a</strong>b"),
        ("**注意：**每月还款", "<strong>注意：</strong>每月还款"),
        ("これは**「重要」**です", "これは<strong>「重要」</strong>です"),
        ("利率是**5%**的**“固定”**利率", "利率是<strong>5%</strong>的<strong>“固定”</strong>利率"),
        ("**금리(APR)**는", "<strong>금리(APR)</strong>는"),
        ("这是*重点*和~~旧的。~~内容", "这是<em>重点</em>和<s>旧的。</s>内容"),
    ],
)
def test_emphasis(text, html):
    assert markdown(text) == f"<p>{html}</p>\n"


@pytest.mark.parametrize(
    ("text", "display", "shown"),
    [
        (r"\(M = P\frac{r}{1-(1+r)^{-n}}\)", "inline", "M=Pr1−(1+r)−n"),
        (r"$ r = \frac{a_1}{b_1} $", "inline", "r=a1b1"),
        ("其中$n$是", "inline", "其中n是"),
        (r"$12 \times \$1,500$ or $5", "inline", "12×$1,500or$5"),
        (r"\(5.75% \div 12 \text{ in \%}\)", "inline", "5.75%÷12in%"),
        ("$$x^2$$", "block", "x2"),
        ("So:\n$$\na\n=\nb\n\n- c\n$$\nthen", "block", "So:a=b−cthen"),
        ("1. So\n   \\[\n   a\n   + b\n   \\]", "block", "Soa+b"),
        (r"\[\begin{aligned}a &= 1 \\ b &= 2\end{aligned}\]", "block", "a=1b=2"),
    ],
)
def test_formulas(text, display, shown):
    html = markdown(text)
    assert html.count(f'<math display="{display}">') == 1
    assert "".join(unescape(strip_tags(html)).split()) == shown


@pytest.mark.parametrize("text", [r"`\(x\)`", "```\n$$x$$\n```", r"\[1\]", r"\(see the note\)"])
def test_code_and_escaped_brackets_are_no_formulas(text):
    assert "<math" not in markdown(text)


@pytest.mark.parametrize("latex", ["x^", r"\left( <b", r"\def\a{\a\a}\a", "{" * 1500 + "x^2"])
def test_a_formula_that_cannot_be_drawn_is_shown_as_code(latex):
    assert f">{escape(latex)}</code>" in markdown(rf"\({latex}\)")


def test_a_formula_can_neither_run_nor_fetch_anything():
    html = markdown(
        r"\(\text{<img src=x>&lt;b>} \href{https://example.org}{a} \style{color:red}{b}"
        r' \class{notice}{c} \color{" onclick="x}{d}\)'
    ).partition("<math")[2]
    assert "&lt;img" in html
    assert not re.search("<img|<b|href|color|class|onclick", html)


def test_a_cell_may_have_lines():
    html = markdown("|a<br>b|`<br>`|\n|-|-|\n|c<BR />d|<br onload=x>|\n\n<br>")
    assert re.findall(r"(.)<br>\n(.)", html) == [("a", "b"), ("c", "d")]
    assert html.count("&lt;br") == 3


def test_each_block_has_its_own_direction():
    html = markdown(
        "ETF هو صندوق `a()`\n\nSay مرحبا now\n\n- שלום\n- Hi\n\n|א|\n|-|\n\n```\nمرحبا\n```"
    )
    assert re.findall(r'<(\w+)[^>]* dir="(...)"', html) == [
        *[("p", "rtl"), ("code", "ltr"), ("p", "ltr")],
        *[("ul", "rtl"), ("li", "rtl"), ("li", "ltr"), ("div", "rtl"), ("div", "ltr")],
    ]


@pytest.mark.parametrize("language", ["", "unheard-of", *sorted(LANGUAGES), *ALIASES])
def test_code_stays_whole_in_any_language(language):
    code = '\n\tif a < 1: "</code><b>"  # ü\n\n'
    html = re.search("<code>(.*)</code>", markdown(f"```{language}\n{code}```"), re.DOTALL)[1]
    assert unescape(re.sub('<span class="[a-z]+">|</span>', "", html)) == code
    assert "<b>" not in html


def test_code_is_coloured_up_to_a_limit():
    block = "```Python\n" + "import a\n" * 700 + "```\n"
    html = markdown(block * 2)
    assert html.count('<span class="keyword">import</span>') == 700
    assert html.count("import") == 1400
    assert html.count("<link") == 1


def test_other_replies_load_nothing_for_formulas_or_code():
    script = """import django, sys; django.setup()
from conversations.templatetags.markdown import markdown
assert "<link" not in markdown("**$5** and `$10`")
assert not {"pygments.lexers.python", "latex2mathml"} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "text",
    [
        "".join(f"{'  ' * depth}- a\n" for depth in range(50)) + "\nThe <b>end</b>",
        ">" * 200 + " a\n\nThe end",
        "[" * 20_000,
        "|" * 251 + "\n" + "|-" * 250 + "|\n" + "|\n" * 250,
        "*a" * 30_000,
        "a\n" * 20_000,
    ],
    ids=["list", "quotation", "brackets", "table", "asterisks", "lines"],
)
def test_what_is_too_intricate_is_plain_text(text):
    assert markdown(text) == f'<p class="text">{escape(text)}</p>\n'
    assert without_markup(text) == text


def test_a_thirty_year_schedule_is_still_a_table():
    assert markdown("|a|b|c|d|e|\n|-|-|-|-|-|\n" + "|$1|$2|$3|$4|$5|\n" * 360).count("<td>") == 1800


def test_an_excerpt_has_the_words_alone():
    assert without_markup("**a** $x^2$\nb\n```py\nc = 1\n```") == "a x^2\nb\nc = 1\n"
