"""What the web app keeps for a teacher. docs/development/storage.md describes the folder."""
