"""Parses text into operator trees."""
