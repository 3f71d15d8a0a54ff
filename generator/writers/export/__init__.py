"""What the exports to Moodle, Canvas and Anki share."""
