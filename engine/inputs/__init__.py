"""Reading users' files and values, and saying what is wrong with them."""
