"""Dynamic programming across a narrow board, which counts its tours or finds one."""
