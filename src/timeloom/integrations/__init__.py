"""Thin layers for other programs. Each needs the extra of its own name."""
