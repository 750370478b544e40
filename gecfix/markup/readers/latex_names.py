"""What LaTeX's common macros, environments and symbols mean for prose."""

import re

from gecfix.markup.prose import Role

# Macros whose argument continues the sentence, with the number of arguments that precede it.
TEXT_MACROS = {
    **dict.fromkeys(
        "emph textbf textit textsl textsc textsf textrm textup textnormal underline uline mbox "
        "text define term alert hl only uncover visible structure".split(),
        0,
    ),
    **dict.fromkeys(("href", "textcolor", "colorbox"), 1),
}
# Likewise, for the csquotes macros that add quotation marks.
QUOTE_MACROS = {"enquote": 0, "textquote": 0, "blockquote": 0, "textcquote": 1, "blockcquote": 1}
# Macros whose argument is a separate block.
BLOCK_MACROS: dict[str, Role] = {
    **dict.fromkeys("footnote footnotetext thanks marginpar abstract".split(), "paragraph"),
    **dict.fromkeys(("caption", "subcaption"), "item"),
    **dict.fromkeys(
        "title subtitle part chapter section subsection subsubsection paragraph subparagraph "
        "frametitle framesubtitle".split(),
        "heading",
    ),
}
INVISIBLE_MACROS = frozenset(
    "label index indexdef indexsee noindent centering hline toprule midrule bottomrule vspace "
    "hspace smallskip medskip bigskip newpage clearpage maketitle qedhere em bf it bfseries "
    "itshape small large Large footnotesize xspace protect pause onslide".split()
)
DEFINITION_MACROS = frozenset("def gdef edef let newcommand renewcommand providecommand".split())
MONOSPACE_SWITCHES = frozenset(("tt", "ttfamily"))
NAME_MACROS = {name: name for name in ("TeX", "LaTeX", "BibTeX")}
LETTER_MACROS = dict(zip("ss o O l L ae AE oe OE aa AA i".split(), "ßøØłŁæÆœŒåÅı", strict=True))
COMBINING_ACCENTS = dict(
    zip(
        "`'^~=u.\"rHvdckb",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331",
        strict=True,
    )
)
SYMBOLS = {
    **{"~": " ", "``": '"', "''": '"', "`": "'", "--": "–", "---": "—"},
    **dict.fromkeys(("\\-", "\\@", "\\/"), ""),
}

CODE_ENVIRONMENT = re.compile(
    r"math|equation|align|multline|gather|array|matrix|split|cases|verbatim|listing|minted|code"
    r"|tikz|picture|algorithmic|alltt|comment|bibliography|filecontents|axis|prooftree|tabbing"
    r"|console|^CD$",
    re.IGNORECASE,
)
# The optional argument of these is a title.
THEOREM_ENVIRONMENTS = frozenset(
    "theorem thm lemma lem proposition prop corollary cor definition defn remark rmk example "
    "exercise conjecture claim assumption axiom proof".split()
)
# The mandatory arguments of these beamer environments are titles.
TITLED_ENVIRONMENTS = frozenset(("frame", "block", "alertblock", "exampleblock"))
