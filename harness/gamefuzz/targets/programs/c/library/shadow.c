// Keeps a label for each byte of the program's memory, in a table of three levels.
#include <sys/mman.h>

#include "library.h"

enum {
  PAGE_BITS = 12,
  MIDDLE_BITS = 16,
  TOP_BITS = 47 - MIDDLE_BITS - PAGE_BITS,
  PAGE_BYTES = 1 << PAGE_BITS,
};

typedef void* _Atomic Slot;
static Slot top[1 << TOP_BITS];

static void* filled(Slot* slot, size_t size) {
  void* present = *slot;
  if (present) return present;
  void* fresh = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (fresh == MAP_FAILED) return NULL;
  if (atomic_compare_exchange_strong(slot, &present, fresh)) return fresh;
  munmap(fresh, size);
  return present;
}

static inline Label* labels_at(const void* address, size_t* size, bool makes) {
  uintptr_t page = (uintptr_t)address >> PAGE_BITS, within = (uintptr_t)address % PAGE_BYTES;
  if (*size > PAGE_BYTES - within) *size = PAGE_BYTES - within;
  Slot* slot = &top[(page >> MIDDLE_BITS) % (1 << TOP_BITS)];
  Slot* middle = makes ? filled(slot, sizeof(Slot) << MIDDLE_BITS) : *slot;
  if (!middle) return NULL;
  slot = &middle[page % (1 << MIDDLE_BITS)];
  Label* labels = makes ? filled(slot, sizeof(Label) * PAGE_BYTES) : *slot;
  return labels ? labels + within : NULL;
}

Label* shadow_page(const void* address, size_t* size) { return labels_at(address, size, false); }

static void set_label(const char* address, Label label) {
  size_t one = 1;
  Label* slot = labels_at(address, &one, label != 0);
  if (slot) *slot = label;
}

static Label label_of(const char* address) {
  size_t one = 1;
  const Label* slot = shadow_page(address, &one);
  return slot ? *slot : 0;
}

void shadow_label(const void* address, size_t size, size_t offset) {
  for (size_t at = 0; at < size; at++) set_label((const char*)address + at, offset + at + 1);
}

void shadow_clear(const void* address, size_t size) {
  for (size_t done = 0, step; (step = size - done); done += step) {
    Label* labels = shadow_page((const char*)address + done, &step);
    for (size_t at = 0; labels && at < step; at++) labels[at] = 0;
  }
}

void shadow_copy(const void* to, const void* from, size_t size) {
  const char *target = to, *source = from;
  if ((uintptr_t)to - (uintptr_t)from < size) {  // They overlap, so the end must move first.
    while (size--) set_label(target + size, label_of(source + size));
    return;
  }
  for (size_t done = 0, step; (step = size - done); done += step) {
    const Label* labels = shadow_page(source + done, &step);
    Label any = 0;
    for (size_t at = 0; labels && at < step; at++) any |= labels[at];
    Label* copies = labels_at(target + done, &step, any != 0);
    for (size_t at = 0; copies && at < step; at++) copies[at] = any ? labels[at] : 0;
  }
}
