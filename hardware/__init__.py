"""Cameras and the Raspberry Pi."""
