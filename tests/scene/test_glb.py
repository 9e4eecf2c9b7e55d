import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pygltflib import GLTF2

from timeloom.scene import Incident, Participant, Scene, Template
from timeloom.scene.drawing.shapes import model
from timeloom.scene.kinds import COLORS, KINDS

# `make test-all` installs it there.
VALIDATOR = Path(sys.prefix, "node_modules", "gltf-validator")
VALIDATE = """
const [validator, ...files] = process.argv.slice(1);
const check = (file) => require(validator).validateBytes(require("fs").readFileSync(file));
Promise.all(files.map(check)).then((reports) => console.log(JSON.stringify(reports)));
"""
BUS = "bus car", "overtake bus car, leave_road bus, overturn bus"
# As the specification has them.
LEFT, UP, FORWARD = np.eye(3)
ODD = [
    (BUS, {}),
    (("van bicycle", "turn van, collide van bicycle"), {"setting": "urban", "traffic": "left"}),
    (("car tree moose", "leave_road car, collide car tree"), {"shape": "bend"}),
    (("train tractor", "collide train tractor, overturn tractor lands_on=roof"), {}),
    (("truck bridge", "turn truck, turn truck, turn truck, collide truck bridge"), {}),
]


def loaded(template):
    return GLTF2.load_from_bytes(Scene(template).encode("glb"))


def rows(file, number):
    accessor = file.accessors[number]
    view = file.bufferViews[accessor.bufferView]
    data = file.binary_blob()[view.byteOffset : view.byteOffset + view.byteLength]
    return np.frombuffer(data, "<f4").reshape(accessor.count, -1)


def keyframes(file, name, path):
    (animation,) = file.animations
    (channel,) = (
        each
        for each in animation.channels
        if (file.nodes[each.target.node].name, each.target.path) == (name, path)
    )
    return rows(file, animation.samplers[channel.sampler].output)


def rotated(vector, quaternion):
    twice = 2 * np.cross(quaternion[:3], vector)
    return vector + quaternion[3] * twice + np.cross(quaternion[:3], twice)


def test_the_file_shows_the_bus_ending_on_its_side_in_front_of_the_camera(sketch):
    file = loaded(sketch(*BUS))
    root, rotations = np.array(file.nodes[0].rotation), keyframes(file, "bus", "rotation")
    first, last = (rotated(rotated(UP, each), root) for each in rotations[[0, -1]])
    assert (first[1], last[1]) == pytest.approx((1, 0), abs=1e-5)
    bus, camera = (keyframes(file, name, "translation")[-1] for name in ("bus", "camera"))
    assert bus[1] == pytest.approx(KINDS["bus"].width / 2)
    assert rotated(LEFT, np.array(file.nodes[-1].rotation))[1] == pytest.approx(0, abs=1e-6)
    looking = rotated(np.array([0, 0, -1]), np.array(file.nodes[-1].rotation))
    assert looking @ (bus - camera) / np.linalg.norm(bus - camera) > 0.99
    assert file.scenes[0].extras["events"][2]["caption"] == "bus overturns"


@pytest.mark.parametrize("traffic", ["left", "right"])
def test_a_vehicle_faces_forward_in_metres_and_turns_to_its_own_left(sketch, traffic):
    file = loaded(sketch("bus", "turn bus side=left", traffic=traffic))
    parts = [rows(file, each.attributes.POSITION) for each in file.meshes[1].primitives]
    assert np.ptp(np.concatenate(parts), axis=0) == pytest.approx((2.5, 3.1, 12), abs=0.05)
    places, rotations = (keyframes(file, "bus", path) for path in ("translation", "rotation"))
    first, last = np.diff(places, axis=0)[[0, -1]]
    assert rotated(FORWARD, rotations[0]) @ first == pytest.approx(np.linalg.norm(first))
    assert rotated(LEFT, rotations[0]) @ last == pytest.approx(np.linalg.norm(last))


@pytest.mark.parametrize("story, road", ODD)
def test_keyframes_run_evenly_and_the_ground_faces_up(sketch, story, road):
    file = loaded(template := sketch(*story, **road))
    seconds = rows(file, file.animations[0].samplers[0].input)[:, 0]
    assert seconds == pytest.approx(np.arange(len(seconds)) / 25)
    for each in template.participants:
        # A change of sign would send some players the long way round.
        rotations = keyframes(file, each.id, "rotation")
        assert (rotations[:-1] * rotations[1:]).sum(axis=1).min() > 0.9
    # A viewer draws only the side of a triangle from which its corners run anticlockwise.
    corners = np.concatenate([rows(file, p.attributes.POSITION) for p in file.meshes[0].primitives])
    a, b, c = corners.reshape(-1, 3, 3).transpose(1, 0, 2)
    flat = (np.stack([a, b, c])[..., 1] < 0).all(axis=0) & (a[:, 1] > -0.11)
    assert flat.any() and (np.cross(b - a, c - a)[flat] @ UP > 0).all()


@pytest.mark.parametrize("type", KINDS)
def test_every_solid_faces_outwards(type):
    for part in model(type):
        assert np.linalg.det(part.triangles).sum() > 0


def test_a_viewer_gets_back_the_colour_that_the_page_shows():
    for name, color in COLORS.items():
        car = Participant("car", "car", name)
        file = loaded(Template(participants=(car,), events=(Incident("stop", "car"),)))
        paint = file.materials[file.meshes[1].primitives[0].material].pbrMetallicRoughness
        linear = np.array(paint.baseColorFactor[:3])
        shown = np.where(linear < 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
        assert (shown * 255).round().tolist() == list(bytes.fromhex(color[1:]))


@pytest.mark.parametrize("type", KINDS)
def test_what_is_drawn_near_the_ground_is_what_the_planner_keeps_apart(type):
    kind = KINDS[type]
    corners = np.concatenate([part.triangles for part in model(type)]).reshape(-1, 3)
    low = corners[corners[:, 2] + kind.height / 2 < 3.45]
    assert abs(low[:, 0]).max() == pytest.approx(kind.length / 2, abs=0.06)
    assert abs(low[:, 1]).max() == pytest.approx(kind.width / 2, abs=0.06)


@pytest.mark.extras
def test_khronos_s_validator_finds_nothing(sketch, tmp_path):
    if not (shutil.which("node") and VALIDATOR.is_dir()):
        pytest.skip("needs Node.js and npm's gltf-validator, which `make test-all` installs")
    templates = [sketch(*story, **road) for story, road in ODD]
    paths = [tmp_path / f"{number}.glb" for number in range(len(templates))]
    for template, path in zip(templates, paths, strict=True):
        Scene(template).export(path)
    done = subprocess.run(
        ["node", "-e", VALIDATE, VALIDATOR, *paths], capture_output=True, check=True
    )
    reports = json.loads(done.stdout)
    assert [report["issues"]["messages"] for report in reports] == [[]] * len(paths)
    assert all(report["info"]["animationCount"] == 1 for report in reports)
