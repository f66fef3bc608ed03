"""What happens around an agent's prompts: the context block, and keeping the turns."""
