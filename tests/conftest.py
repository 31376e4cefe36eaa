from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

# Seeded, so that a failure repeats. No deadline, because the first call compiles kernels.
settings.register_profile(
    "spindrift",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("spindrift")

# Hypothesis also draws constants from whichever of our modules are loaded, and that depends on
# which tests a worker has run. Without them, every run tries the same examples.
providers._get_local_constants = lambda: providers._local_constants
