"""From what a question describes to the events of the text."""
