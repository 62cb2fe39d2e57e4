"""Results as files: JSON, CSV, plots and replays."""
