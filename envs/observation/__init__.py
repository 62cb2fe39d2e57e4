"""What a side sees: the observation's columns, and the code that fills them."""
