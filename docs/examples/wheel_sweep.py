"""Finds the load that takes the most power from a water wheel, on all cores."""

from concurrent.futures import ProcessPoolExecutor

import game

LOADS = [0.1, 0.25, 0.5, 0.85, 1.5, 2.5, 4]  # N·m·s


def power_at(load):
    sim = game.Simulation(game.load_scene("lesson-wheel"))
    sim.set("load", damping=load)
    sim.step(240)  # to reach a steady speed
    return sim.track("joints.load.power", seconds=1)["joints.load.power"].mean()


if __name__ == "__main__":  # a worker may import this file, and must not start a sweep of its own
    import matplotlib.pyplot as plt

    with ProcessPoolExecutor() as workers:
        powers = list(workers.map(power_at, LOADS))
    power, load = max(zip(powers, LOADS, strict=True))
    print(f"The most is {power:.1f} W, at {load} N m s")
    plt.plot(LOADS, powers, "o-")
    plt.gca().set(xlabel="Load (N·m·s)", ylabel="Power (W)", ylim=0)
    plt.savefig("wheel.png")
