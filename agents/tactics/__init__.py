"""How the heuristic bots judge each legal action, in points."""
