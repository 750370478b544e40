def test_carets_align_under_wide_characters(render):
    heading, *excerpt = render("full", "这个问提很难。").splitlines()
    assert heading.startswith("a,b.txt:1:4: spelling ")
    assert excerpt == ["1 | 这个问提很难。", "  |       ^^ 将“提”改为“题”", ""]


def test_long_line_is_truncated_on_both_sides(render):
    padding = "This is fine. " * 20
    source_line = render("full", f"{padding}It is teh end. {padding}").splitlines()[1]
    assert source_line.startswith("1 | …") and source_line.endswith("…")
    assert "It is teh end." in source_line
