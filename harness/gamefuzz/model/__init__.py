"""The values that every layer shares: games, variants, limits and findings."""
