"""The stated limits. Input past one is refused at once, by a message that names it."""

SCENE_BYTES = 16 * 2**20
REPLAY_BYTES = 256 * 2**20
REPLAY_TICKS = 100_000_000
WALL_SEGMENTS = 100_000
EMITTERS = 1_000
ARMS = 64
POOL_SLOTS = 20_000_000
RATE = 10_000_000  # droplets a second
COORDINATE = 1e6  # m
SPEED = 1e4  # m/s
TICK_RATES = (10, 10_000)  # ticks a second
LIQUID_SPACINGS = 8192  # across the world's longer side
PICTURE_SIDE = 8192  # pixels
GIF_SECONDS = 600
MP4_SECONDS = 4 * 3600
REGIONS = 1_000  # each of planes, drains, fans and bodies of water; every droplet is tested on each
