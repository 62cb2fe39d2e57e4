"""From a plan and a seed to the opening position of a battle. All of it is compiled."""
