"""From text to a dated document."""

from timeloom.pipeline.pipeline import Only, Pipeline, load
from timeloom.pipeline.stages import Given

__all__ = ["Given", "Only", "Pipeline", "load"]
