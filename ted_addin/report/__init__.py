"""The HTML briefing."""
