/* Writes down the first time that each of the game's edges is taken, and by which input. It goes
 * straight to a file, so it outlives a crash. */
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "record.h"

/* The linker defines this for the section of the guards, of which each edge has one. */
extern uint32_t __start___sancov_guards[];

static int edges_file = -1;

/* libFuzzer defines these two as well, so the linker is told to send the game's calls here. */
void __wrap___sanitizer_cov_trace_pc_guard_init(uint32_t *start, uint32_t *stop) {
  (void)start, (void)stop;
  if (edges_file < 0) edges_file = open(getenv("GAMEFUZZ_EDGES"), O_WRONLY | O_APPEND);
}

void __wrap___sanitizer_cov_trace_pc_guard(uint32_t *guard) {
  if (*guard) return;
  *guard = 1;
  int64_t entry[] = {guard - __start___sancov_guards, gf_record->execs};
  if (write(edges_file, entry, sizeof entry) != sizeof entry) {
    perror("gamefuzz: cannot write down an edge");
    _exit(EXIT_FAILURE);
  }
}
