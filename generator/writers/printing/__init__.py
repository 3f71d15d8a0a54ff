"""What the printable formats share: their wording, their tables and the room that things take."""
