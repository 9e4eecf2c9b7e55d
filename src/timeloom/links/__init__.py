"""From pair scores to a consistent set of links."""
