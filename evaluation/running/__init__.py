"""Playing many games, on every core or on a cluster."""
