"""Where each participant and the camera are in each frame, in three dimensions."""

import numpy as np

from timeloom.scene.planning import Plan
from timeloom.scene.planning.body import frames
from timeloom.scene.planning.geometry import Places, Reals, spread

# Where the camera is from what it looks at, in metres, where traffic keeps to the right.
_EYE = (-13.0, -27.0, 19.0)
# Of two who are further apart than this, the camera stays nearer to the actor.
_FRAMED = 24
_SMOOTHING = frames(0.9)


def positions(plan: Plan, id: str) -> Reals:
    """Its middle, lifted so that its lowest edge is on the ground."""
    track, kind = plan.tracks[id], plan.template.by_id[id].kind
    upright = spread(kind.height, kind.width, track.roll)
    return np.column_stack([track.at.real, track.at.imag, upright / 2])


def rotations(plan: Plan, id: str) -> Reals:
    """Quaternions (x, y, z, w) for its roll and then its heading."""
    yaw, roll = plan.tracks[id].heading / 2, plan.tracks[id].roll / 2
    cos, sin = np.cos(yaw), np.sin(yaw)
    return np.column_stack(
        [cos * np.sin(roll), sin * np.sin(roll), sin * np.cos(roll), cos * np.cos(roll)]
    )


def eye(plan: Plan) -> Reals:
    x, y, z = _EYE
    return np.array([x, -y if plan.mirrored else y, z])


def focus(plan: Plan) -> Reals:
    """The point on the ground that the camera follows: those who are in the present event."""
    at: Places = np.zeros(plan.length, complex)
    for start, event in zip(plan.marks, plan.template.events, strict=False):
        actor, other = (plan.tracks[id].at[start:] for id in (event.actor, event.parties[-1]))
        apart = other - actor
        at[start:] = actor + apart / 2 / np.maximum(np.abs(apart) / _FRAMED, 1)
    window = np.hanning(2 * _SMOOTHING + 1)
    padded = np.pad(at, _SMOOTHING, mode="reflect", reflect_type="odd")
    at = np.convolve(padded, window / window.sum(), mode="valid")
    return np.column_stack([at.real, at.imag, np.zeros(len(at))])
