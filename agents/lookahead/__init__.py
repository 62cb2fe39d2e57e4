"""Looking ahead: a network's likeliest moves, each tried in short rollouts that end in its own valuation."""
