"""Models by strategies by seeds, run in worker processes: what stands behind `batch` and `compare`."""
