"""HOUSE: the traits and powers that a scenario defines, played from their data."""
