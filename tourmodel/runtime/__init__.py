"""What any program needs: limits of time and memory, compiled kernels and safe writing."""
