import json


def test_record_has_released_fields(render):
    (record,) = json.loads(render("json"))
    expected = {
        "path": "a,b.txt",
        "line": 2,
        "column": 9,
        "end_line": 2,
        "end_column": 12,
        "rule": "spelling",
        "original": "teh",
        "replacement": "the",
        "fixable": True,
    }
    assert {key: record[key] for key in expected} == expected
    assert record["message"] and 0 < record["confidence"] <= 1


def test_no_findings_give_empty_array(render):
    assert json.loads(render("json", "")) == []
