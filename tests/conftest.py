from hypothesis import HealthCheck, settings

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
