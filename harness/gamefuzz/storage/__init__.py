"""The stored format: a results folder, with its manifest, trial rows and findings."""
