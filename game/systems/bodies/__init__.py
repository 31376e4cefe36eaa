"""Rigid bodies and joints. docs/bodies.md describes the method.

Only `system` is loaded with the engine. The rest is imported when a scene first has a body.
"""
