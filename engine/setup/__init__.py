"""From a scenario file to the opening position of a battle."""
