"""SHOOT and MELEE: attacks, damage and casualties."""
