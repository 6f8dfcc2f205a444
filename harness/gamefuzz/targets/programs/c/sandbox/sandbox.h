// The parts of the sandbox, a small executable that runs one program for one message.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#include "record.h"

#define SCRATCH "/run/gamefuzz"
#define HOME SCRATCH "/home"

// isolation.c

// Ends the sandbox, and names the step in the record, unless the step succeeded.
void require(struct Record* record, bool succeeded, const char* step);
// Returns in a new process, the first of new namespaces. The calling process waits for its end.
void isolate(struct Record* record);
// Fills the scratch home from a file that holds, for each entry, "path\0size\0" and its bytes.
void make_home(struct Record* record, int files);

// activity.c

// What all other processes of the namespace are doing.
struct Activity {
  bool is_asleep;  // No thread runs, waits for a core or waits for a disk.
  int64_t cpu_ns;
  int64_t resident_bytes;
};
struct Activity read_activity(void);

enum Queue { QUEUE_UNBOUND, QUEUE_EMPTY, QUEUE_UNREAD };
enum Queue read_queue(uint32_t port);

// delivery.c

// Waits until the program listens, sends the message, and waits until it has been dealt with.
enum Ending deliver(struct Record* record, pid_t program);
