"""The operations that can be called from outside, each described once, and the client for them."""
