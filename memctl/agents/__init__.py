"""How agents reach memctl: hooks, their installation, and MCP."""
