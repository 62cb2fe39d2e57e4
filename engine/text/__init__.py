"""Units, actions and events in words."""
