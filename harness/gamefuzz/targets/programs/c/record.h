// The memory that gamefuzz, the sandbox and the preloaded library share for one message.
// record.py has the same layout.
#pragma once

#include <stdint.h>

#define RECORD_PATH "/run/gamefuzz/record"

enum {
  DATAGRAM_ROOM = 1 << 16,
  OUTPUT_ROOM = 4096,
  NOTE_ROOM = 256,
  FUNCTION_ROOM = 24,
  OPERAND_ROOM = 32,
  MOST_FLOWS = 1 << 18,
};

enum Mode { MODE_UNTRACED, MODE_COPIES, MODE_RETAINT };

enum Ending {
  ENDING_NONE,
  ENDING_IDLE,     // The program has dealt with the message, and still listens.
  ENDING_SIGNAL,   // `status` is the signal, and `note` the place if it is known.
  ENDING_EXIT,     // `status` is the exit status.
  ENDING_BUSY,     // It used up its CPU time.
  ENDING_BLOCKED,  // All of its threads sleep, and none reads the port.
  ENDING_MEMORY,
  ENDING_REFUSED,  // `note` is the step of the isolation that failed, and `status` its errno.
  ENDING_NOT_RUN,  // `status` is the errno of exec.
};

// USE_LOST marks an argument that occurs in the message and has no taint.
enum Use { USE_COPIED, USE_COMPARED, USE_SEARCHED, USE_CONVERTED, USE_LOST };

// One run of the message's bytes in the arguments of a call. A call's flows are adjacent.
struct Flow {
  uint64_t backtrace;
  uint64_t value;  // A hash of all the tainted bytes in the call's arguments.
  uint16_t start, end;
  uint16_t flows;  // How many the call has. Only its first says so, once all are written.
  uint8_t use;
  uint8_t operand_size;
  char function[FUNCTION_ROOM];
  uint8_t operand[OPERAND_ROOM];
};

struct Record {
  // Written by gamefuzz.
  uint32_t port, sender_port, mode, message_size, probe_size;
  uint32_t start_ms, hang_ms, memory_mb;
  // Written by the sandbox.
  _Atomic uint32_t is_sent;
  uint32_t ending, status, replies_size, output_size;
  // Written by the library.
  _Atomic uint32_t is_received, fault, flow_count;
  char note[NOTE_ROOM];
  uint8_t output[OUTPUT_ROOM];
  uint8_t message[DATAGRAM_ROOM];
  uint8_t probe[DATAGRAM_ROOM];
  uint8_t replies[DATAGRAM_ROOM];  // Each is its size in two bytes, and then its bytes.
  struct Flow flows[MOST_FLOWS];
};
