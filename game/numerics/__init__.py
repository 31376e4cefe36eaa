"""What kernels share: compiling, threads, random streams, functions and geometry."""
