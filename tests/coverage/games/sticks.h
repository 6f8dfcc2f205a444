// A part of sticks.cc that lies in a header.
inline int Taken(int action) {
  if (action > 1) {  // runs
    return 0;        // never
  }
  return action + 1;  // runs
}
