import collections.vector

cls Rack:
    Vector<Int> tiles

    fun last() -> Int:
        return self.tiles[self.tiles.size() - 1]
