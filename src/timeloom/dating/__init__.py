"""Dates and ranks the events of a document from its links."""
