"""Accident reports as animated scenes."""

from timeloom.scene.scene import Scene
from timeloom.scene.template import Incident, Participant, Road, Template

__all__ = ["Incident", "Participant", "Road", "Scene", "Template"]
