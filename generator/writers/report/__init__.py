"""What marking writes: the scores, the class report and a page for each student."""
