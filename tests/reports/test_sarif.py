import json


def test_result_has_rule_and_fix(render):
    log = json.loads(render("sarif"))
    (run,) = log["runs"]
    (result,) = run["results"]
    assert (log["version"], run["columnKind"]) == ("2.1.0", "unicodeCodePoints")
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["fixes"][0]["artifactChanges"][0]["replacements"] == [
        {
            "deletedRegion": {"startLine": 2, "startColumn": 9, "endLine": 2, "endColumn": 12},
            "insertedContent": {"text": "the"},
        }
    ]


def test_rules_have_texts_that_github_requires(render):
    (run,) = json.loads(render("sarif", "Fine."))["runs"]
    assert run["results"] == []
    for rule in run["tool"]["driver"]["rules"]:
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
