"""Many runs, here or on a cluster, and their report."""
