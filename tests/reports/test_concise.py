def test_one_line_for_each_finding(render):
    (line,) = render("concise").splitlines()
    assert line.startswith("a,b.txt:2:9: spelling ")
    assert line.endswith(': replace "teh" with "the"')
    assert render("concise", "Fine.") == ""


def test_line_number_in_long_input(render):
    text = "Fine.\n" * 12_000 + "It is teh end."
    assert render("concise", text, "--syntax", "lines").startswith("a,b.txt:12001:7:")
