"""Laokulrat's thesis: UTTime, and stacked learning over timegraphs."""
