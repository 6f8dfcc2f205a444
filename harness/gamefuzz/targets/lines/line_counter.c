/* Counts lines in a shared file, so that the counts outlive a crash and add up over processes. */
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t *counts;
static bool is_child;

/* A check may try moves out in a forked child. Those are not moves of the corpus. */
static void stop_counting(void) { is_child = true; }

static void open_counts(void) {
  const char *path = getenv("GAMEFUZZ_LINE_COUNTS");
  int file = path ? open(path, O_RDWR) : -1;
  counts = mmap(NULL, lseek(file, 0, SEEK_END), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (counts == MAP_FAILED) {
    perror("gamefuzz: cannot map the line counts");
    _exit(EXIT_FAILURE);
  }
  close(file);
  pthread_atfork(NULL, NULL, stop_counting);
}

void gf_count_line(int64_t counter) {
  if (!counts) open_counts(); /* On demand, since a C++ game runs lines before `main`. */
  if (!is_child) counts[counter]++;
}

/* The same as RL's `ext fun gf_count_line(Int counter)`. */
void rl_gf_count_line__int64_t(int64_t *counter) { gf_count_line(*counter); }
