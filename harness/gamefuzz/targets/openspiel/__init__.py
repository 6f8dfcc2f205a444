"""OpenSpiel games: their sources, and the C++ drivers that play them."""
