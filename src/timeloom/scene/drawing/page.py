"""A plan as one HTML file that plays it, and needs no network."""

from pathlib import Path
from typing import Any

import numpy as np

from timeloom.printing import printable
from timeloom.scene.drawing import motion
from timeloom.scene.drawing.scenery import scenery
from timeloom.scene.drawing.shapes import Part, model
from timeloom.scene.kinds import COLORS
from timeloom.scene.planning import Plan
from timeloom.scene.planning.body import RATE
from timeloom.scene.planning.geometry import Reals
from timeloom.scene.template import Participant
from timeloom.scene.wording import assumptions, caption
from timeloom.views.dates import readable
from timeloom.views.pages import fill_page, read_part

_HERE = Path(__file__).parent


def export(plan: Plan) -> bytes:
    """The page. It holds plotly.js, from the plotly package that the scene extra brings."""
    from plotly.offline import get_plotlyjs

    template = plan.template
    scripts = {"plotly": get_plotlyjs(), "script": read_part(_HERE / "player.js")}
    facts = (template.when and readable(template.when), template.road.name, template.place)
    return fill_page(_HERE, scripts, _data(plan), facts=" · ".join(filter(None, facts)))


def _data(plan: Plan) -> dict[str, Any]:
    template = plan.template
    events = [
        {
            "start": mark,
            "caption": printable(caption(template, event)),
            "sentence": event.sentence,
            "words": event.words and printable(event.words),
        }
        for mark, event in zip(plan.marks, template.events, strict=False)
    ]
    return {
        "rate": RATE,
        "lang": template.lang,
        "sentences": list(map(printable, template.sentences)),
        "events": events,
        "assumed": list(map(printable, assumptions(plan))),
        "scenery": _mesh(scenery(plan)),
        "participants": [_participant(plan, each) for each in template.participants],
        "focus": _rounded(motion.focus(plan)),
        "eye": _rounded(motion.eye(plan)),
    }


def _participant(plan: Plan, participant: Participant) -> dict[str, Any]:
    label = printable(participant.id) + (" (implied)" if participant.implied else "")
    return {
        "label": label,
        "paint": COLORS.get(participant.color or "", participant.kind.paint),
        "mentions": list(map(printable, participant.mentions)),
        "mesh": _mesh(model(participant.type, participant.color)),
        "positions": _rounded(motion.positions(plan, participant.id)),
        "rotations": _rounded(motion.rotations(plan, participant.id), 4),
    }


def _mesh(parts: list[Part]) -> dict[str, Any]:
    corners = np.concatenate([part.triangles for part in parts]).reshape(-1, 3)
    points, faces = np.unique(corners.round(3), axis=0, return_inverse=True)
    colors = [part.color for part in parts for _ in part.triangles]
    return {"points": points.tolist(), "faces": faces.reshape(-1, 3).tolist(), "colors": colors}


def _rounded(values: Reals, digits: int = 3) -> Any:
    return values.round(digits).tolist()
