"""Draws a plan, as a GLB file or as a page. Here x and y are the ground, and z is up."""
