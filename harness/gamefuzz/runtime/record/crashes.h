/* Turns a fatal signal or a sanitizer's report into an ending with a message. */
#ifndef GAMEFUZZ_CRASHES_H_
#define GAMEFUZZ_CRASHES_H_

#include "record.h"

/* It is called in a signal handler, and must not return. */
typedef void (*CrashHandler)(enum Ending ending, const char *message);

/* Replaces the engine's own handlers, so it must be called after the engine has set those. */
void crashes_catch(CrashHandler handler, bool is_replay);

#endif
