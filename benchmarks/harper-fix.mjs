// Prints each line of a file with harper.js's first suggestions applied.
import { readFileSync } from "node:fs";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const linter = new LocalLinter({ binary });
for (let line of readFileSync(process.argv[2], "utf8").split("\n")) {
  const lints = await linter.lint(line, { language: "markdown" });
  let limit = Infinity;
  for (const lint of lints.sort((a, b) => b.span().start - a.span().start)) {
    const [suggestion] = lint.suggestions();
    if (suggestion && lint.span().end <= limit) {
      line = await linter.applySuggestion(line, lint, suggestion);
      limit = lint.span().start;
    }
  }
  console.log(line);
}
