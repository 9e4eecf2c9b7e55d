"""Coverage-guided fuzzing of Timeloom's own parsers. CONTRIBUTING.md says how to run it."""
