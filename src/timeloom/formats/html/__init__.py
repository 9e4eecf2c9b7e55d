"""HTML: `tree` parses it, `content` extracts its paragraphs and `metadata` its date."""
