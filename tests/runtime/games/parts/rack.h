#ifndef RACK_H_
#define RACK_H_

#include <vector>

inline int TileAt(const std::vector<int>& tiles, int index) {
  return tiles.at(index);  // at
}

#endif
