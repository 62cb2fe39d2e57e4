"""MOVE, CHAR and SITE: orders, routes, charges, and what a unit meets on its way."""
