"""Answer sheets, from a scanner's or a phone's files to what each student marked."""
