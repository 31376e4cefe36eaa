"""Tools, selection and undo: inputs in, edits out. Nothing here knows of a window."""
