"""The tour graph with its 2-factors, cycles and components: what strategies and proofs share."""
