"""What each unit and option is worth, from battles between the armies that a scenario can field."""
