// Lints the named Markdown files with harper.js and prints the number of findings.
import { readFileSync } from "node:fs";
import { LocalLinter } from "harper.js";
import { binary } from "harper.js/binary";

const linter = new LocalLinter({ binary });
let findings = 0;
for (const path of process.argv.slice(2)) {
  findings += (await linter.lint(readFileSync(path, "utf8"), { language: "markdown" })).length;
}
console.log(findings);
