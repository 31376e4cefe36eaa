"""Makes droplets act on each other as water. docs/liquid.md gives the method.

Only `system` is imported until a scene has a [liquid] table.
"""


def warm_up() -> None:
    """Compile or load the liquid's kernels. It uses no simulation, so any thread may call it."""
    from game.systems.liquid.solver import rehearse

    rehearse()
