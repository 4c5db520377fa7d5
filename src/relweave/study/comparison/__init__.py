"""`relweave compare`: run folders to tables, significance and plots, without torch."""
