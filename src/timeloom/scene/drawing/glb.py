"""A plan as an animated glTF 2.0 file."""

from math import atan2, cos, hypot, sin, sqrt
from typing import Any

import numpy as np
import pygltflib as gltf

from timeloom.formats.builder import EXPORT_CREATOR
from timeloom.scene.drawing import motion
from timeloom.scene.drawing.scenery import scenery
from timeloom.scene.drawing.shapes import Part, model
from timeloom.scene.planning import Plan
from timeloom.scene.planning.geometry import Reals
from timeloom.scene.wording import assumptions, caption

# A plan's axes point forward, left and up, and those of glTF left, up and forward.
_AXES = [1, 2, 0]
# The root node turns the road to run along x, so that a viewer first sees it from the side.
_SIDE_ON = [0, sqrt(0.5), 0, sqrt(0.5)]
_TYPES = {1: gltf.SCALAR, 3: gltf.VEC3, 4: gltf.VEC4}


def export(plan: Plan) -> bytes:
    """A node for each participant, named by its id, and a camera that follows the events."""
    file = _File(plan.seconds)
    file.add_node(name="scenery", mesh=file.add_mesh(scenery(plan)))
    for each in plan.template.participants:
        mesh = file.add_mesh(model(each.type, each.color))
        file.add_node(name=each.id, mesh=mesh, extras={"type": each.type, "implied": each.implied})
        file.animate("translation", motion.positions(plan, each.id)[:, _AXES])
        file.animate("rotation", motion.rotations(plan, each.id)[:, [*_AXES, 3]])
    eye = motion.eye(plan)[_AXES]
    file.add_node(name="camera", camera=0, rotation=_looking_from(*eye))
    file.animate("translation", motion.focus(plan)[:, _AXES] + eye)
    events = [
        {"start": float(plan.seconds[mark]), "caption": caption(plan.template, event)}
        for mark, event in zip(plan.marks, plan.template.events, strict=False)
    ]
    return file.finish({"events": events, "assumed": assumptions(plan)})


def _looking_from(x: float, y: float, z: float) -> list[float]:
    """A camera looks down its own z axis. This tilts it, and then turns it to the origin."""
    tilt, turn = -atan2(y, hypot(x, z)) / 2, atan2(x, z) / 2
    return [
        cos(turn) * sin(tilt),
        sin(turn) * cos(tilt),
        -sin(turn) * sin(tilt),
        cos(turn) * cos(tilt),
    ]


def _linear(color: str) -> list[float]:
    """A material's factors are linear, and the colours are sRGB."""
    shares = (channel / 255 for channel in bytes.fromhex(color[1:]))
    return [*(s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares), 1.0]


class _File:
    def __init__(self, seconds: Reals) -> None:
        lens = gltf.Perspective(yfov=0.7, znear=1.0, zfar=2000.0)
        self._animation = gltf.Animation(name="accident")
        self._gltf = gltf.GLTF2(
            asset=gltf.Asset(generator=EXPORT_CREATOR),
            scene=0,
            nodes=[gltf.Node(name="scene", rotation=_SIDE_ON)],
            cameras=[gltf.Camera(type="perspective", perspective=lens)],
            animations=[self._animation],
        )
        self._data = bytearray()
        self._seconds = self._add_array(seconds[:, None])

    def add_node(self, **fields: Any) -> None:
        self._gltf.nodes[0].children.append(len(self._gltf.nodes))
        self._gltf.nodes.append(gltf.Node(**fields))

    def add_mesh(self, parts: list[Part]) -> int:
        primitives = []
        for color, triangles in parts:
            surface = gltf.PbrMetallicRoughness(baseColorFactor=_linear(color), metallicFactor=0)
            self._gltf.materials.append(gltf.Material(pbrMetallicRoughness=surface))
            # Without normals, a viewer shades each face flat.
            corners = self._add_array(triangles.reshape(-1, 3)[:, _AXES], gltf.ARRAY_BUFFER)
            attributes, material = gltf.Attributes(POSITION=corners), len(self._gltf.materials) - 1
            primitives.append(gltf.Primitive(attributes=attributes, material=material))
        self._gltf.meshes.append(gltf.Mesh(primitives=primitives))
        return len(self._gltf.meshes) - 1

    def animate(self, path: str, values: Reals) -> None:
        """Animates the latest node. A viewer that plays nothing shows the first frame."""
        setattr(self._gltf.nodes[-1], path, values[0].tolist())
        samplers = self._animation.samplers
        target = gltf.AnimationChannelTarget(node=len(self._gltf.nodes) - 1, path=path)
        self._animation.channels.append(gltf.AnimationChannel(sampler=len(samplers), target=target))
        samplers.append(gltf.AnimationSampler(input=self._seconds, output=self._add_array(values)))

    def finish(self, extras: dict[str, Any]) -> bytes:
        self._gltf.scenes.append(gltf.Scene(nodes=[0], extras=extras))
        self._gltf.buffers.append(gltf.Buffer(byteLength=len(self._data)))
        self._gltf.set_binary_blob(bytes(self._data))
        return b"".join(self._gltf.save_to_bytes())

    def _add_array(self, rows: Reals, target: int | None = None) -> int:
        rows, number = rows.astype("<f4"), len(self._gltf.accessors)
        self._gltf.bufferViews.append(
            gltf.BufferView(
                buffer=0, byteOffset=len(self._data), byteLength=rows.nbytes, target=target
            )
        )
        self._gltf.accessors.append(
            gltf.Accessor(
                bufferView=number,
                componentType=gltf.FLOAT,
                count=len(rows),
                type=_TYPES[rows.shape[1]],
                min=np.min(rows, axis=0).tolist(),
                max=np.max(rows, axis=0).tolist(),
            )
        )
        self._data += rows.tobytes()
        return number
