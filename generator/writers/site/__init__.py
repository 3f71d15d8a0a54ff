"""The study site: a folder of static files, in which templates/site/ looks everything up."""
