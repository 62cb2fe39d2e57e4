"""CORE: dice, measuring, the stack of steps, and what every other family builds on."""
