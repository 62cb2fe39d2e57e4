"""PSI: the roll, the Block, and the abilities."""
