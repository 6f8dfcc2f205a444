/* Usage: target SEED LENGTH. The runtime ends the process at the bug or at the cap. */
#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int main(int argc, char **argv) {
  LLVMFuzzerInitialize(&argc, &argv); /* This comes first, since it also serves replays. */
  if (argc != 3) return EXIT_FAILURE;
  srandom(atoi(argv[1]));
  size_t length = atoi(argv[2]);
  uint8_t *input = malloc(length);
  while (input) {
    for (size_t at = 0; at < length; at++) input[at] = random();
    LLVMFuzzerTestOneInput(input, length);
  }
  return EXIT_FAILURE;
}
