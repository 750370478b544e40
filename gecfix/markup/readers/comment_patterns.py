"""The conventions of comments: documentation fields, tool directives, and commented-out code."""

import re

MIN_WORD_FRACTION = 0.5  # a line with operators and a lower fraction of plain words is code

LICENCE = re.compile(
    r"(?i:copyright\s+(?:\(c\)|©|\d{4})|licen[cs]ed\s+(?:under|to)\b|all\s+rights\s+reserved"
    r"|permission\s+is\s+hereby|is\s+free\s+software|source\s+code\s+(?:is\s+governed|form\s+is)"
    r"|redistribution\s+and\s+use|@license)|SPDX-License|WARRANT[YI]"
)
TOOL_DIRECTIVE = re.compile(
    r"(?:noqa|nosec|nolint|NOLINT\w*|NOSONAR|eslint[\w-]*|prettier-ignore|biome-ignore|istanbul"
    r"|shellcheck|clang-format|jshint|@ts-\w+|@flow|ReSharper|sourceMappingURL)\b"
    r"|(?:type|pylint|mypy|pyright|ruff|flake8|fmt|isort|pragma|coding|encoding|vim?|go|lint"
    r"|rubocop|tslint|cspell|frozen_string_literal|typed|IWYU pragma):|-\*-|!|\+build|:\w+:$"
)
SUPPRESSION = re.compile(r"(?:^|(?<=[#/] )|(?<=[#/]))gecfix:")
NESTED_COMMENT = re.compile(r" (?:#|//) ?(?=[A-Za-z@])")

# Google and NumPy sections
SECTION_TITLE = re.compile(
    r"(?:(?P<entries>Arg(?:ument)?s|(?:Keyword|Other) (?:Arg(?:ument)?s|Parameters)|Param(?:eter)?s"
    r"|Attributes|Methods|Raises|Warns|Returns?|Yields?|Receives)"
    r"|(?P<references>See Also|References)|Notes?|Warnings?|Todo):?"
)
GOOGLE_ENTRY = re.compile(
    r"\*{0,2}[\w.`]++(?:\[[^:]{0,200}\])?(?:(?:, | \| | or )[\w.`*]++){0,9}"
    r"(?: ?\(.{0,200}?\))? ?:(?: +|$)"
)
UNDERLINE = re.compile(r"([-=~^*#/+_])\1{2,}")

_TYPE = r"(?: +\{.{0,300}?\}(?!\S)| +\[[A-Z][^\]]{0,200}\])?"
# What precedes the text of a Sphinx field, a Javadoc, JSDoc, YARD or Doxygen tag, or an item.
ITEM_PREFIX = re.compile(
    r"(?::(?:param|parameter|arg|argument|key|keyword|[ic]?var|raises?|except)\b[^:]{0,200}:"
    r"|:(?:returns?|yields?):|\.\. (?:note|warning|tip|important|caution|attention|todo)::"
    r"|\.\. (?:version\w+|deprecated)::(?: \S+)?"
    r"|[@\\](?:t?param|arg|argument|prop|property|template|typeParam|retval|throws|exception|raise)"
    rf"(?:\[[\w, ]+\])?(?: +\{{.{{0,300}}?\}}(?!\S)(?= *$)"
    rf"|{_TYPE} +(?:\[[^\]]*+\]|\S++){_TYPE})(?: +-)?"
    r"|[@\\](?:returns?|yields?|deprecated|brief|details|note|warning|remarks?|summary|description"
    rf"|apiNote|implNote|implSpec|todo|file(?:overview)?){_TYPE}(?: +-)?"
    rf"|@option \w++{_TYPE} :\w++|@yield(?:param \w++)?(?: \[[^\]]*+\])?"
    r"|\w++(?:\(\))?(?::(?= +\S+ \S+ \S)| {2,}(?= [A-Z][a-z]* [a-z]))"
    r"|@\w++:|[-*+•]|\d{1,2}[.)]|(?:TODO|FIXME|XXX|NOTE|HACK|BUG|SAFETY)(?:\([^()]*+\))?:?)(?: +|$)"
)
OTHER_FIELD = re.compile(r":[\w ]{1,80}+:(?: |$)|[@\\][A-Za-z]{2}|\.\. |\[[^\]]{1,200}+\]: ")
HEADING_PREFIX = re.compile(r"(?:#{1,6}|={1,6}) +(?=[A-Z])")
HTML_BLOCK_TAG = re.compile(
    r"</?(?:p|ul|ol|li|dl|dt|dd|h[1-6]|br|table|tr|td|th|blockquote|div|summary|remarks|returns"
    r"|param|typeparam|exception|value|para|list|item|term|description|example)\b[^<>]{0,200}+>"
)

# The start of a code block, and the pattern of its last line. An example ends before the next tag.
CODE_BLOCKS = [
    (re.compile(start), re.compile(end))
    for start, end in (
        (r"^(?:[-*] )?```[^`]*$", r"^```"),
        (r"^~~~[ \w]*$", r"^~~~"),
        (r"(?i)<pre\b(?!.*</pre>)", r"(?i)</pre>"),
        (r"^<code\b(?!.*</code>)", r"</code>"),
        (r"\{@(?:snippet|code)\b[^}]*+$(?<![\w,])", r"^\}"),
        (r"^[@\\](?:code|verbatim|dot)\b", r"[@\\]end(?:code|verbatim|dot)"),
        (r"^(?:>>>|\$ )", r"^$"),
        (r"^(?:Unordered o|O)utput:", r"(?!)"),  # go test compares it with an example's output
    )
]
EXAMPLE_TAG = re.compile(r"@example\b")

_STATEMENT = re.compile(
    r"(?:(?:let|const|var|export|local|mut|final|static) )*+[\w.$@\[\]*>-]++(?:, \w++)*+"
    r"(?:: [\w.\[\]]++)? ?(?:[-+*/|&:]|\|\|)?=(?!=)"
    r"|(?:await |return |new )?[\w.:$>-]++!?\((?:.*[,(]|.*\)[;,]?)?$"
    r"|(?:if|elif|while|for|with|def|class|except|else|try|case)\b(?:.*[(\[=.<>_].*)?:$"
    r"|(?:(?:if|elif|while)(?: \S+){1,4}|(?:class|except) \w+|for \w+ in \w+):$"
    r"|(?:import|use|using|package|require|include|from \S+ import) [^\s,]++(?:, \S++)*+"
    r"(?: as \w+)?$"
    r"|(?:return|raise|throw|yield|del|assert|goto|exit|def|class|module|if|unless|elsif) \S++$"
    r"|(?:echo|printf|puts|sudo|mkdir|chmod|rm|cp|mv|cd) |#(?:include|define|if|endif|pragma|\[)"
    r"|(?:pub )?(?:fn|func|function) \w*+[(<]|\w++ : \S|[a-z][\w.-]*+: \S++$"
    r"|[})\]|]|\+[-=]|.*[{}]$(?<!\w\})"
    r"|.*; (?:then|do)$|.*[()=\[\]].*;$|\S++(?: \S++){0,3};$|.*\\$|.*[^\s.?!:] {3,}\S"
)
_CODE_SPAN = re.compile(r"(`++)[^`]*+`*+|\{@[^{}]*+\}?|<[^<>]*+>|\]\([^()]*+\)")
_OPERATOR = re.compile(r"[=;{}$|]|\w[(\[]|&&|->| --?[a-z]")
_PLAIN_WORD = re.compile(r"[(\"']?[^\W\d_]++(?:['’-][^\W\d_]++)*+[)\"']?[,.;:?!]?")
MAX_INSPECTED_LENGTH = 300  # of a line; it bounds the backtracking in `_STATEMENT`


def is_code_line(line: str) -> bool:
    """Return whether `line`, a stripped line of a comment, is code, a table row or a diagram."""
    line = _CODE_SPAN.sub("x", line[:MAX_INSPECTED_LENGTH])
    if _STATEMENT.match(line):
        return True
    words = line.split()
    plain_count = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words)
    has_operator = bool(_OPERATOR.search(line.replace("()", "")))
    return has_operator and plain_count < MIN_WORD_FRACTION * len(words)
