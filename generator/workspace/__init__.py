"""What the web app keeps for a teacher. docs/formats.md describes the folder."""
