- id: gecfix
  name: gecfix
  description: Report grammar errors in English and Chinese prose
  entry: gecfix check --level safe
  language: python
  files: (?i:\.(mdx?|markdown|[qr]md|rst|tex|html?|txt|ipynb|adoc|asciidoc|typ))$|(^|/)(README|CHANGES|CHANGELOG|NEWS|HISTORY|CONTRIBUTING)$
  require_serial: true
  verbose: true # shows the summary, which says when nothing was checked
- id: gecfix-fix
  name: gecfix (fix)
  description: Fix grammar errors in English and Chinese prose
  entry: gecfix fix --level safe
  language: python
  files: (?i:\.(mdx?|markdown|[qr]md|rst|tex|html?|txt|ipynb|adoc|asciidoc|typ))$|(^|/)(README|CHANGES|CHANGELOG|NEWS|HISTORY|CONTRIBUTING)$
  require_serial: true
  verbose: true # shows the summary, which says when nothing was checked
- id: gecfix-commit-msg
  name: gecfix (commit message)
  description: Report grammar errors in the commit message
  entry: gecfix check --level safe --syntax commit
  language: python
  stages: [commit-msg]
- id: gecfix-code
  name: gecfix (comments)
  description: Report grammar errors in comments and docstrings
  entry: gecfix check --level safe
  language: python
  files: \.(pyi?|[jt]sx?|[cm][jt]s|rs|go|java|[ch]|cc|hh|[ch](pp|xx)|cs|rb|(ba)?sh)$
  require_serial: true
  verbose: true # shows the summary, which says when nothing was checked
