"""How each kind of item is drawn: a module a kind, which `registry` finds by itself."""
