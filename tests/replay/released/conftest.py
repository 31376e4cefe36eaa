"""Liquid as the first release recorded it. Never update these: test_revisions.py needs them old."""

collect_ignore_glob = ["*.replay"]
