// Hooks the functions that print into memory, where each %s is a copy.
#include <errno.h>
#include <printf.h>
#include <stdarg.h>
#include <string.h>

#include "library.h"

enum { FORMAT_ROOM = 512, MOST_ARGUMENTS = 64 };

static int printed_size(char* format, size_t end, va_list list);

// The string that the format's last conversion prints, or NULL if that is not a string.
static const char* last_string(const char* format, va_list list) {
  int types[MOST_ARGUMENTS];
  size_t count = parse_printf_format(format, MOST_ARGUMENTS, types);
  if (count == 0 || count > MOST_ARGUMENTS || types[count - 1] != PA_STRING) return NULL;
  va_list rest;
  va_copy(rest, list);
  for (size_t at = 0; at + 1 < count; at++) {
    if (types[at] == (PA_DOUBLE | PA_FLAG_LONG_DOUBLE)) {
      (void)va_arg(rest, long double);
    } else if (types[at] == PA_DOUBLE) {
      (void)va_arg(rest, double);
    } else {
      (void)va_arg(rest, void*);  // Every integer and pointer takes one such slot.
    }
  }
  const char* string = va_arg(rest, const char*);
  va_end(rest);
  return string;
}

// Follows the %s between two offsets of the format. Printing the format up to each of them shows
// exactly where the string went.
static void trace_string(struct Site site, struct Bytes output, char* format, size_t start,
                         size_t end, va_list list) {
  is_in_tracer = true;
  char next = format[end];
  format[end] = '\0';
  const char* string = last_string(format, list);
  bool has_precision = strchr(format + start, '.'), pads_after = strchr(format + start, '-');
  format[end] = next;
  int first = printed_size(format, start, list), last = printed_size(format, end, list);
  is_in_tracer = false;
  if (!string || first < 0 || last < first || (size_t)first >= output.size) return;
  size_t field = last - first;
  // With a precision the string may have no end, so it is not measured. Padding then misplaces its
  // labels, which are dropped as stale.
  size_t size = has_precision ? field : bounded_length(string, field);
  size_t offset = pads_after ? (size_t)first : last - size;
  if (offset >= output.size) return;
  if (size > output.size - offset) size = output.size - offset;
  trace_copy(site, (const char*)output.start + offset, string, size);
}

static void trace_print(struct Site site, struct Bytes output, const char* format, va_list list) {
  shadow_clear(output.start, output.size);
  trace_call(site, USE_COPIED, TEXT(format), NO_BYTES);
  char copy[FORMAT_ROOM];
  size_t size = length(format);
  if (size >= sizeof copy) return;
  for (size_t at = 0; at <= size; at++) {
    if ((copy[at] = format[at]) == '$') return;  // Numbered arguments are not followed.
  }
  int error = errno;
  for (size_t at = 0; at < size; at++) {
    if (copy[at] != '%') continue;
    size_t start = at++;
    is_in_tracer = true;
    at += strspn(copy + at, "-+ #0123456789.*'");
    is_in_tracer = false;
    if (copy[at] == 's') trace_string(site, output, copy, start, at + 1, list);
  }
  errno = error;
}

// The bytes that a call wrote, given what it returned and how much room it had.
static struct Bytes written(const char* to, int size, size_t room) {
  return BYTES(to, (size_t)size < room ? (size_t)size : room - 1);
}

#define PRINT_BODY(with_list, arguments, to, room)              \
  va_list unread;                                               \
  va_copy(unread, list);                                        \
  int size = REAL(with_list) arguments;                         \
  if (is_tracing() && size > 0 && room > 0)                     \
    trace_print(SITE, written(to, size, room), format, unread); \
  va_end(unread)

#define PRINT_HOOKS(name, with_list, arguments, to, room, ...) \
  HOOK(int, with_list, __VA_ARGS__, va_list list) {            \
    PRINT_BODY(with_list, arguments, to, room);                \
    return size;                                               \
  }                                                            \
  HOOK(int, name, __VA_ARGS__, ...) {                          \
    va_list list;                                              \
    va_start(list, format);                                    \
    PRINT_BODY(with_list, arguments, to, room);                \
    va_end(list);                                              \
    return size;                                               \
  }

PRINT_HOOKS(snprintf, vsnprintf, (to, room, format, list), to, room, char* to, size_t room,
            const char* format)
PRINT_HOOKS(__snprintf_chk, __vsnprintf_chk, (to, room, flag, bound, format, list), to, room,
            char* to, size_t room, int flag, size_t bound, const char* format)
PRINT_HOOKS(sprintf, vsprintf, (to, format, list), to, SIZE_MAX, char* to, const char* format)
PRINT_HOOKS(__sprintf_chk, __vsprintf_chk, (to, flag, bound, format, list), to, SIZE_MAX, char* to,
            int flag, size_t bound, const char* format)
PRINT_HOOKS(asprintf, vasprintf, (to, format, list), *to, SIZE_MAX, char** to, const char* format)
PRINT_HOOKS(__asprintf_chk, __vasprintf_chk, (to, flag, format, list), *to, SIZE_MAX, char** to,
            int flag, const char* format)

// How many bytes the format prints before an offset.
static int printed_size(char* format, size_t end, va_list list) {
  char next = format[end];
  format[end] = '\0';
  va_list copy;
  va_copy(copy, list);
  int size = REAL(vsnprintf)(NULL, 0, format, copy);
  va_end(copy);
  format[end] = next;
  return size;
}
