import pytest

from gecfix import Checker, GecfixError


@pytest.mark.parametrize(
    ("syntax", "comment_template"),
    [
        ("markdown", "<!-- %s -->"),
        ("markdown", "{/* %s */}"),
        ("html", "</p>\n<!-- %s -->"),
        ("rst", ".. %s"),
        ("latex", "%% %s"),
        ("text", "# %s"),
    ],
)
def test_directives_suppress_findings(model, syntax, comment_template):
    def get_rule_initials(*directives):
        """An empty directive stands for a paragraph with a spelling and an article error."""
        paragraph = "<p>" * (syntax == "html") + "It is teh end of a egg."
        blocks = (comment_template % f"gecfix: {d}" if d else paragraph for d in directives)
        return "".join(finding.rule[0] for finding in Checker().check("\n\n".join(blocks), syntax))

    assert get_rule_initials("", "") == "sasa"
    assert get_rule_initials("ignore", "", "") == "sa"
    assert get_rule_initials("ignore article", "", "") == "ssa"
    assert get_rule_initials("", "off", "", "", "on", "") == "sasa"
    assert get_rule_initials("off spelling, article", "", "on spelling", "") == "s"
    assert get_rule_initials("", "ignore-file spelling", "") == "aa"
    assert get_rule_initials("ignore because the article is quoted", "", "") == "sa"
    assert get_rule_initials("ignore spelling because the article is quoted", "", "") == "asa"
    assert get_rule_initials("ignore spelling and article: a quotation", "", "") == "sa"
    with pytest.raises(GecfixError, match=r"line \d: .*did you mean 'article'"):
        get_rule_initials("ignore artcle", "")
    with pytest.raises(GecfixError, match=r"unknown comment 'disable'"):
        get_rule_initials("disable", "")


def test_inline_comment_covers_its_line_and_code_span_is_not_a_comment(model):
    text = "It is teh end. <!-- gecfix: ignore -->\nIt is teh end.\n\n`<!-- gecfix: off -->`\n\nIt is teh end."
    assert [finding.line for finding in Checker().check(text, "markdown")] == [2, 6]
