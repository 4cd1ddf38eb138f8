"""An XQF file as release 0.3.0 wrote it, with tags and marks that the format has no room for."""

import json
from pathlib import Path

SAVED = Path(__file__).with_name("0.3.0") / "game.xqf"


def test_the_tags_and_marks_come_back_out_of_the_comments(command):
    game = json.loads(command("convert", SAVED, "--to", "jsonl").stdout)
    assert game["tags"]["Event"].endswith("the sixty-three bytes of its field")
    assert (game["tags"]["Rules"], game["tags"]["MoveLimit"]) == ("chinese", "50")
    assert game["notes"] == [
        {"ply": 0, "comment": "序"},
        {"ply": 1, "mark": "!", "comment": "中炮"},
    ]
    assert game["variations"][0]["notes"] == [{"ply": 2, "mark": "?!"}]
