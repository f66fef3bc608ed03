"""The terminal console. It shows what the API returns, and holds no logic of its own."""
