"""What the thesis (C. Cebeci, 2024) published, and how an experiment compares with it."""
