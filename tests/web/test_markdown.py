import pytest

from conversations.templatetags.markdown import markdown


@pytest.mark.parametrize(
    "text",
    [
        "Save $200 now, $1,500 by May; between $5 and 10$",
        "2*3*4 and 100*(1+r)*12",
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


def test_code_and_emphasis():
    assert markdown("**5** *6*\n```\na < b\n```") == (
        "<p><strong>5</strong> <em>6</em></p>\n<pre><code>a &lt; b\n</code></pre>\n"
    )
