"""The benchmark's topics: each module with a `measure` function is one."""
