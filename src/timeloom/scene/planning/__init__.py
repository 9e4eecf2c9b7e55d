"""Plans everyone's path from a template, so that two meet when they collide and only then."""

from timeloom.scene.planning.planner import Plan, plan

__all__ = ["Plan", "plan"]
