import pytest


@pytest.fixture
def render(model, gecfix):
    """Return a function that checks `text` as the file `a,b.txt`, and returns standard output."""

    def render_text(output_format, text="Fine.\n🎉 It is teh end.\n", *arguments):
        options = ["--output-format", output_format, "--stdin-filename", "a,b.txt", *arguments]
        return gecfix("check", "-", *options, input=text).stdout

    return render_text
