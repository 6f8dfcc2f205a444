/* Runs a plain loop for as many CPU seconds as its argument says, and prints its moves a second. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { GAMES_BETWEEN_LOOKS = 256 };

/* RL's `fun gf_plain_game(Int state) -> Int`. plain.cc defines it too. */
void rl_gf_plain_game__int64_t_r_int64_t(int64_t *moves, int64_t *state);

void gf_rulebook_abort(const char *message) {
  fputs(message, stderr);
  abort();
}

static double cpu_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

int main(int argc, char **argv) {
  if (argc != 2) return EXIT_FAILURE;
  int64_t total = 0, state = 1;
  double start = cpu_seconds();
  while (cpu_seconds() - start < atof(argv[1])) {
    for (int64_t game = 0, moves; game < GAMES_BETWEEN_LOOKS; game++, total += moves) {
      rl_gf_plain_game__int64_t_r_int64_t(&moves, &state);
    }
  }
  printf("%f\n", total / (cpu_seconds() - start));
  return EXIT_SUCCESS;
}
