from pytest import approx

from game.engine import queries
from game.scene.items import Drain, Droplet, Probe, Spout, Wall, Water
from game.scene.lab import Lab
from game.scene.scene import Scene
from game.scene.settings import Forces, Liquid
from tests.lab.rig import G, Rig


def falling():
    probes = [Probe(name=each, bounds=(-1, 0, 1, 9), shows=each) for each in ("velocity", "volume")]
    return Rig(Scene(lab=Lab(plots="probe"), items=[Droplet(position=(0, 8), mass=2), *probes]))


def test_each_quantity_that_a_probe_shows_is_plotted_and_all_are_exported():
    rig = falling()
    rig.run(1)
    volume, speed = rig.lab.plots()
    assert (volume.title, speed.title) == ("Volume (L)", "Speed (m/s)")
    assert volume.curves[0].y == approx([2] * 31)
    assert speed.curves[0].y == approx(G * speed.curves[0].x)
    header, rows = rig.lab.figures()
    last = dict(zip(header, rows[-1], strict=True))
    assert len(rows) == 2 * 31
    assert [last[key] for key in ("time (s)", "volume (m3)", "vy (m/s)")] == approx([1, 0.002, -G])


def test_a_plot_follows_a_rewind_and_forgets_the_future_only_after_an_edit():
    rig = falling()
    rig.run(1)
    rig.seek(60)
    assert rig.lab.plots()[1].curves[0].x[-1] == 0.5
    rig.seek(120)
    assert len(rig.lab.plots()[1].curves[0].x) == 31
    rig.seek(60)
    rig.change("forces", "gravity", (0, 0))
    rig.run(0.5)
    assert rig.lab.plots()[1].curves[0].y[15:] == approx([G / 2] * 16)


def test_gauges_by_volume_weigh_each_droplet():
    jets = [
        Spout(position=(x, 1), angle=-90, rate=rate, mass=mass)
        for x, rate, mass in ((0.5, 10, 0.5), (1.5, 100, 0.01))
    ]
    items = [*jets, Drain(bounds=(0, 0, 2, 0.5), bins=2)]
    rig = Rig(Scene(forces=Forces(gravity=(0, 0)), lab=Lab(plots="drain"), items=items))
    rig.run(2.05)
    counts = rig.lab.plots()[1].curves[0].y
    rig.lab.switch(gauges="volume")
    flow, caught = rig.lab.plots()
    assert (flow.title, caught.title) == ("Flow (L/s)", "Caught (L)")
    assert flow.curves[0].y[-1] == approx(10 * 0.5 + 100 * 0.01, rel=0.01)
    assert caught.curves[0].y == approx(counts * (0.5, 0.01))
    assert "in gauge (m3)" in rig.lab.figures().header


def test_a_probe_and_the_colours_read_the_pressure_of_the_depth():
    tank = Wall(points=[(0, 1.5), (0, 0), (1, 0), (1, 1.5)])
    probe = Probe(bounds=(0.2, 0.4, 0.8, 0.6), shows="pressure")
    lab = Lab(plots="probe", color_by="pressure")
    rig = Rig(Scene(liquid=Liquid(), lab=lab, items=[tank, Water(bounds=(0, 0, 1, 1)), probe]))
    rig.run(0.5)
    (plot,), shading = rig.lab.plots(), rig.lab.shading()
    assert (plot.title, plot.curves[0].y[-1]) == ("Pressure (kPa)", approx(G * 0.5, rel=0.02))
    assert shading.values == approx(G * (1 - queries.columns(rig.sim).y), abs=0.25)
    assert (shading.low, shading.high) == (0, 10)
