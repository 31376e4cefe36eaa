"""What a scene holds, the edits that change it, and its files."""
