"""Run work in other processes, under hard limits, here or on a cluster."""
