"""Commands that turn conversations into memories."""
