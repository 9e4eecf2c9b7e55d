import json
import re
from pathlib import Path

import pytest

from timeloom import InputError
from timeloom.scene import Scene, Template
from timeloom.scene.kinds import COLORS, KINDS

CAR, TREE = {"id": "a", "type": "car"}, {"id": "b", "type": "tree"}
CRASH = {"type": "collide", "actor": "a", "victim": "b"}


@pytest.mark.parametrize(
    "change, message",
    [
        ({"events": []}, "has 0 events: expected 1 to 30"),
        ({"events": [CRASH] * 31}, "has 31 events"),
        ({"template": 2}, "format 2: expected 1"),
        ({"participants": [CAR, CAR]}, "participant 2: id is 'a'"),
        ({"participants": [CAR, TREE | {"type": "boat"}]}, "type is 'boat': choose from car, van"),
        ({"participants": [CAR | {"color": "teal"}, TREE]}, "color is 'teal': choose from black"),
        ({"participants": [CAR | {"colour": "red"}]}, "participant 1: .*`colour`: choose from id"),
        ({"events": [CRASH, CRASH | {"type": "fly"}]}, "event 2, type: .*'fly': choose from drive"),
        ({"events": [CRASH | {"victim": "c"}]}, "victim is 'c': choose from a, b"),
        ({"events": [CRASH | {"victim": None}]}, "needs a victim"),
        ({"events": [CRASH | {"victim": "a"}]}, "both actor and victim"),
        ({"events": [CRASH | {"type": "stop"}]}, "takes no victim"),
        ({"events": [CRASH | {"type": "overtake"}]}, "the victim 'b' is not a vehicle"),
        ({"events": [CRASH | {"lands_on": "roof"}]}, "takes no lands_on, which is for overturn"),
        ({"events": [CRASH | {"sentence": 1}]}, "sentence is 1, but there are 0"),
        ({"events": [{"type": "turn", "actor": "b"}]}, "the actor 'b' is not a vehicle"),
        ({"events": [{"type": "turn"}]}, "event 1: .*missing required field `actor`"),
        ({"events": [{"type": t, "actor": "a"} for t in ("overturn", "turn")]}, "has overturned"),
        ({"road": {"shape": "loop"}}, "road, shape: .*choose from straight, bend"),
        ({"road": {"lanes": 2}}, "road: .*`lanes`: choose from name"),
        ({"weather": "rain"}, "`weather`: choose from template"),
    ],
)
def test_a_fault_is_named_with_its_place(change, message):
    with pytest.raises(InputError, match=message):
        Template.from_json(json.dumps({"participants": [CAR, TREE], "events": [CRASH]} | change))


def test_the_manual_s_template_is_planned_and_every_value_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "scenes.md").read_text(encoding="utf-8")
    template = Template.from_json(re.search(r"```json(.*?)```", manual, re.DOTALL)[1])
    assert len(Scene(template).plan.marks) == 4
    assert [name for name in (*KINDS, *COLORS) if f"`{name}`" not in manual] == []


def test_broken_json_is_reported_by_line(tmp_path):
    (path := tmp_path / "t.json").write_text('{\n "participants": [],\n "events": [,]\n}')
    with pytest.raises(InputError, match=r"t\.json: is not valid JSON: .*line 3"):
        Scene.from_template(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_template_survives_an_editor(sketch, tmp_path, encoding):
    template = sketch("car moose", "collide car moose approach=crossing", name="Örnsköldsviksvägen")
    text = template.to_json().decode().replace("\n", "\r\n")
    (path := tmp_path / "t.json").write_bytes(text.encode(encoding))
    assert Scene.from_template(path).template == template
