"""What the commands do, with one folder or module for each job."""
