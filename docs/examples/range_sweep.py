import matplotlib.pyplot as plt

import game

angles, ranges = range(15, 80, 5), []
for angle in angles:
    jet = game.Spout(position=(-8, 0), speed=10, angle=angle, diameter=0.003)
    lawn = game.Plane(point=(0, 0), normal=(0, 1), elasticity=0, friction=100)
    sim = game.Simulation(game.Scene(air=game.Air(), items=[jet, lawn]))
    sim.step(360)
    ranges.append(sim.droplets().position[0, 0] + 8)  # the first drop stays where it landed
plt.plot(angles, ranges, "o-")
plt.gca().set(xlabel="Angle (°)", ylabel="Range of a 3 mm drop in air (m)")
plt.savefig("sweep.png")
