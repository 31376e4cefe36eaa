"""As the first release recorded them. Never update these: test_revisions.py needs them old."""

collect_ignore_glob = ["*.replay"]
