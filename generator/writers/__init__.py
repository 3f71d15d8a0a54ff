"""Each writer turns a paper into the files of one format. None knows any statistics."""
