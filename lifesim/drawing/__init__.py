"""Pixels, the camera, marks and charts. Nothing here knows a kind of figure."""
