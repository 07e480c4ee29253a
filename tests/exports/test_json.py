import json

from telltale.exports.json import to_json


def test_the_export_is_the_report_with_the_number_dismissed(engine):
    report = engine.analyze("Great café 🍕 \ud83c, I guess.")
    assert json.loads(to_json(report, dismissed=2).decode()) == {**report.to_dict(), "dismissed": 2}
