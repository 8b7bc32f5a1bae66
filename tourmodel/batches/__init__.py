"""Solve or count many models in warm workers, and keep each result as it arrives."""
