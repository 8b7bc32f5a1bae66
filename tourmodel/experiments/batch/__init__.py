"""Solve or count many models, in workers that serve one after another."""
