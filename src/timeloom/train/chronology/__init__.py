"""Trains the chronology heads on the frozen vectors of a finished encoder."""
