/* The parts of the search that an ablation can leave out. Each is a `Part` in model/variants.py. */
#ifndef GAMEFUZZ_PARTS_H_
#define GAMEFUZZ_PARTS_H_

#define HAS_PART(name) GF_WITH_##name

#endif
