"""Evaluates operator trees into TimeML values."""
