"""Harabagiu and Bejan's detectors of TLINKs, ALINKs and SLINKs."""
