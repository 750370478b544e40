def test_annotation_escapes_properties(render):
    assert render("github").startswith(
        "::error title=gecfix (spelling),file=a%2Cb.txt,line=2,endLine=2,col=9,endColumn=12::"
    )
