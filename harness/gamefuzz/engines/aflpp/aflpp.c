/* Runs a target under afl-fuzz, from the objects that were instrumented for libFuzzer.
 *
 * It answers AFL++'s fork-server protocol without ever forking: a trial ends at its first crash,
 * so no input needs a fresh process. One process runs every input, as under libFuzzer, and the
 * runtime's cap, crash handlers and death with its parent work unchanged.
 */
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <unistd.h>

#include "driver.h"
#include "record.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { COMMAND_PIPE = 198, STATUS_PIPE = 199, MOST_MAP_BYTES = 1 << 23 };
static const uint32_t kHasOptions = 0x80000001, kMapSize = 0x40000000, kSharedInput = 0x01000000;

struct SharedInput {
  uint32_t size;
  uint8_t data[];
};

/* The linker joins the counters of all objects, so each of them reports the same range. */
static uint8_t *counters;
static size_t counter_count;

void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end) {
  counters = start;
  counter_count = end - start;
}

/* The feedback that only libFuzzer uses. */
#define IGNORED(name) \
  void __sanitizer_cov_##name(void) {}
IGNORED(pcs_init)
IGNORED(trace_pc_indir)
IGNORED(trace_switch)
IGNORED(trace_cmp1)
IGNORED(trace_cmp2)
IGNORED(trace_cmp4)
IGNORED(trace_cmp8)
IGNORED(trace_const_cmp1)
IGNORED(trace_const_cmp2)
IGNORED(trace_const_cmp4)
IGNORED(trace_const_cmp8)
__attribute__((weak)) _Thread_local uintptr_t __sancov_lowest_stack;

/* A variant's own feedback, if it has any. The linker defines these for the section. */
__attribute__((weak)) extern uint8_t __start___libfuzzer_extra_counters[];
__attribute__((weak)) extern uint8_t __stop___libfuzzer_extra_counters[];

/* A variant's mutator for libFuzzer is linked and refers to this, but afl-fuzz never runs it. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room) {
  (void)data, (void)size, (void)room;
  abort();
}

/* Only afl-fuzz sees this process's exit status, and the harness must tell this from a kill. */
__attribute__((noreturn)) void __real__exit(int status);
__attribute__((noreturn)) void __wrap__exit(int status) {
  if (gf_record->in_input && gf_record->ending == ENDING_NONE && gf_record->pid == getpid()) {
    record_end(ENDING_EXIT, "the game called _exit");
  }
  __real__exit(status);
}

/* NULL unless afl-fuzz started this process. */
static void *attach(const char *variable) {
  const char *id = getenv(variable);
  void *memory = id ? shmat(atoi(id), NULL, 0) : (void *)-1;
  if (memory == (void *)-1) return NULL;
  /* Freed with its last user. Otherwise every killed afl-fuzz would leak it until a reboot. */
  shmctl(atoi(id), IPC_RMID, NULL);
  return memory;
}

static bool hear(void) {
  uint32_t word;
  return read(COMMAND_PIPE, &word, sizeof word) == sizeof word;
}

static bool say(uint32_t word) { return write(STATUS_PIPE, &word, sizeof word) == sizeof word; }

static void move_counters(uint8_t *to, uint8_t *from, size_t count) {
  if (!count) return;
  memcpy(to, from, count);
  memset(from, 0, count);
}

int main(int argc, char **argv) {
  uint8_t *map = attach("__AFL_SHM_ID");
  const struct SharedInput *input = attach("__AFL_SHM_FUZZ_ID");
  LLVMFuzzerInitialize(&argc, &argv);
  if (!map || !input) gf_refuse("this target must be started by afl-fuzz");

  uint8_t *extra = __start___libfuzzer_extra_counters;
  size_t extra_count = __stop___libfuzzer_extra_counters - extra;
  /* The first byte is always set, since afl-fuzz takes an empty map for a broken target. */
  size_t map_size = 1 + counter_count + extra_count;
  if (map_size > MOST_MAP_BYTES) gf_refuse("the game has more counters than AFL++ can hold");
  move_counters(map + 1, counters, counter_count); /* Forgets what start-up covered. */

  uint32_t pid = getpid();
  if (!say(kHasOptions | kMapSize | kSharedInput | (map_size - 1) << 1) || !hear()) {
    gf_refuse("afl-fuzz did not answer");
  }
  while (hear() && say(pid)) {
    LLVMFuzzerTestOneInput(input->data, input->size);
    map[0] = 1;
    move_counters(map + 1, counters, counter_count);
    move_counters(map + 1 + counter_count, extra, extra_count);
    if (!say(EXIT_SUCCESS)) break;
  }
  __real__exit(EXIT_SUCCESS);
}
