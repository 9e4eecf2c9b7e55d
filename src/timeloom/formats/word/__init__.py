"""Word files: `reader` opens the package, and `content` extracts paragraphs with `styles`."""
