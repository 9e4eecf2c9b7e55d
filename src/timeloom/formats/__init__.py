"""Reads and writes documents. There is a module for each format, and `catalogue` lists them."""

from timeloom.formats.reading import read
from timeloom.formats.writing import write

__all__ = ["read", "write"]
