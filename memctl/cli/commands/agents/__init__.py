"""Commands that serve agents and screens."""
