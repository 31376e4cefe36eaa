"""What kernels share: compiling, threads, blocks, integrators, random numbers and functions."""
