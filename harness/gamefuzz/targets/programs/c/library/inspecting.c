// Hooks the functions that compare, search and convert. A search's or a conversion's argument is
// the bytes that it went through, so that one field of a buffer does not stand for all that follow.
#include <stdarg.h>

#include "library.h"

HOOK(size_t, strlen, const char* text) {
  size_t size = REAL(strlen)(text);
  if (is_tracing()) trace_call(SITE, USE_SEARCHED, BYTES(text, size), NO_BYTES);
  return size;
}

HOOK(size_t, strnlen, const char* text, size_t most) {
  size_t size = REAL(strnlen)(text, most);
  if (is_tracing()) trace_call(SITE, USE_SEARCHED, BYTES(text, size), NO_BYTES);
  return size;
}

size_t length(const char* text) { return REAL(strlen)(text); }
size_t bounded_length(const char* text, size_t most) { return REAL(strnlen)(text, most); }

#define COMPARE_TEXTS(name)                                                   \
  HOOK(int, name, const char* one, const char* other) {                       \
    if (is_tracing()) trace_call(SITE, USE_COMPARED, TEXT(one), TEXT(other)); \
    return REAL(name)(one, other);                                            \
  }
#define COMPARE_SIZED(name, extent)                                                           \
  HOOK(int, name, const char* one, const char* other, size_t size) {                          \
    if (is_tracing()) trace_call(SITE, USE_COMPARED, extent(one, size), extent(other, size)); \
    return REAL(name)(one, other, size);                                                      \
  }
#define TEXT_WITHIN(text, most) BYTES((text), bounded_length((text), (most)))

COMPARE_TEXTS(strcmp)
COMPARE_TEXTS(strcasecmp)
COMPARE_TEXTS(strcoll)
COMPARE_SIZED(strncmp, TEXT_WITHIN)
COMPARE_SIZED(strncasecmp, TEXT_WITHIN)
COMPARE_SIZED(memcmp, BYTES)
COMPARE_SIZED(bcmp, BYTES)
COMPARE_SIZED(__memcmpeq, BYTES)

// The bytes up to the end of a match, or else all of them.
#define THROUGH(start, match, match_size, all) \
  ((match) ? BYTES((start), (match) - (start) + (match_size)) : (all))

// The wanted byte came in a register, so any label at its place on the stack is stale.
static void search_byte(struct Site site, struct Bytes searched, char wanted) {
  shadow_clear(&wanted, 1);
  trace_call(site, USE_SEARCHED, searched, BYTES(&wanted, 1));
}

#define SEARCH_FOR_BYTE(name, extent)                    \
  HOOK(char*, name, const char* text, int wanted) {      \
    char* match = REAL(name)(text, wanted);              \
    if (is_tracing()) search_byte(SITE, extent, wanted); \
    return match;                                        \
  }
#define SEARCH_FOR_TEXT(name, match_size)                                                         \
  HOOK(char*, name, const char* text, const char* wanted) {                                       \
    char* match = REAL(name)(text, wanted);                                                       \
    if (is_tracing()) {                                                                           \
      trace_call(SITE, USE_SEARCHED, THROUGH(text, match, match_size, TEXT(text)), TEXT(wanted)); \
    }                                                                                             \
    return match;                                                                                 \
  }
#define SEARCH_SPAN(name)                                                                     \
  HOOK(size_t, name, const char* text, const char* set) {                                     \
    size_t size = REAL(name)(text, set);                                                      \
    if (is_tracing()) trace_call(SITE, USE_SEARCHED, TEXT_WITHIN(text, size + 1), TEXT(set)); \
    return size;                                                                              \
  }

SEARCH_FOR_BYTE(strchr, THROUGH(text, match, 1, TEXT(text)))
SEARCH_FOR_BYTE(strchrnul, THROUGH(text, match, 1, TEXT(text)))
SEARCH_FOR_BYTE(strrchr, TEXT(text))
SEARCH_FOR_TEXT(strstr, length(wanted))
SEARCH_FOR_TEXT(strcasestr, length(wanted))
SEARCH_FOR_TEXT(strpbrk, 1)
SEARCH_SPAN(strspn)
SEARCH_SPAN(strcspn)

HOOK(char*, memchr, const char* bytes, int wanted, size_t size) {
  char* match = REAL(memchr)(bytes, wanted, size);
  if (is_tracing()) search_byte(SITE, THROUGH(bytes, match, 1, BYTES(bytes, size)), wanted);
  return match;
}

HOOK(char*, memrchr, const char* bytes, int wanted, size_t size) {
  char* match = REAL(memrchr)(bytes, wanted, size);
  const char* start = match ? match : bytes;
  if (is_tracing()) search_byte(SITE, BYTES(start, bytes + size - start), wanted);
  return match;
}

HOOK(char*, memmem, const char* bytes, size_t size, const char* wanted, size_t wanted_size) {
  char* match = REAL(memmem)(bytes, size, wanted, wanted_size);
  if (is_tracing()) {
    trace_call(SITE, USE_SEARCHED, THROUGH(bytes, match, wanted_size, BYTES(bytes, size)),
               BYTES(wanted, wanted_size));
  }
  return match;
}

#define SEARCH_TOKEN(name, arguments, ...)                                             \
  HOOK(char*, name, __VA_ARGS__) {                                                     \
    char* token = REAL(name) arguments;                                                \
    if (is_tracing() && token) trace_call(SITE, USE_SEARCHED, TEXT(token), TEXT(set)); \
    return token;                                                                      \
  }

SEARCH_TOKEN(strtok, (text, set), char* text, const char* set)
SEARCH_TOKEN(strtok_r, (text, set, rest), char* text, const char* set, char** rest)
SEARCH_TOKEN(strsep, (rest, set), char** rest, const char* set)

// A conversion that takes no digit has still looked at one byte.
static void convert(struct Site site, const char* text, const char* end) {
  trace_call(site, USE_CONVERTED, end > text ? BYTES(text, end - text) : TEXT_WITHIN(text, 1),
             NO_BYTES);
}

#define CONVERT_NUMBER(type, name, arguments, ...) \
  HOOK(type, name, __VA_ARGS__) {                  \
    char* end = (char*)text;                       \
    type number = REAL(name) arguments;            \
    if (rest) *rest = end;                         \
    if (is_tracing()) convert(SITE, text, end);    \
    return number;                                 \
  }
#define CONVERT_INTEGER(name) \
  CONVERT_NUMBER(long, name, (text, &end, base), const char* text, char** rest, int base)
#define CONVERT_REAL(type, name) \
  CONVERT_NUMBER(type, name, (text, &end), const char* text, char** rest)
#define CONVERT_IN_LOCALE(type, name) \
  CONVERT_NUMBER(type, name, (text, &end, locale), const char* text, char** rest, void* locale)

CONVERT_INTEGER(strtol)
CONVERT_INTEGER(strtoul)
CONVERT_INTEGER(strtoll)
CONVERT_INTEGER(strtoull)
CONVERT_INTEGER(__isoc23_strtol)
CONVERT_INTEGER(__isoc23_strtoul)
CONVERT_INTEGER(__isoc23_strtoll)
CONVERT_INTEGER(__isoc23_strtoull)
CONVERT_REAL(float, strtof)
CONVERT_REAL(double, strtod)
CONVERT_REAL(long double, strtold)
CONVERT_IN_LOCALE(float, __strtof_l)
CONVERT_IN_LOCALE(double, __strtod_l)

enum { DECIMAL = 10 };

#define CONVERT_PLAINLY(type, name, conversion) \
  HOOK(type, name, const char* text) {          \
    char* end;                                  \
    type number = conversion;                   \
    if (is_tracing()) convert(SITE, text, end); \
    return number;                              \
  }

CONVERT_PLAINLY(int, atoi, REAL(strtol)(text, &end, DECIMAL))
CONVERT_PLAINLY(long, atol, REAL(strtol)(text, &end, DECIMAL))
CONVERT_PLAINLY(long, atoll, REAL(strtol)(text, &end, DECIMAL))
CONVERT_PLAINLY(double, atof, REAL(strtod)(text, &end))

// These do not say how far they read, so their argument is the whole text.
#define CONVERT_TEXT(type, name, arguments, ...)                                     \
  HOOK(type, name, __VA_ARGS__) {                                                    \
    if (is_tracing() && text) trace_call(SITE, USE_CONVERTED, TEXT(text), NO_BYTES); \
    return REAL(name) arguments;                                                     \
  }

CONVERT_TEXT(uint32_t, inet_addr, (text), const char* text)
CONVERT_TEXT(int, inet_aton, (text, address), const char* text, void* address)
CONVERT_TEXT(int, inet_pton, (family, text, address), int family, const char* text, void* address)
CONVERT_TEXT(void*, gethostbyname, (text), const char* text)
CONVERT_TEXT(int, getaddrinfo, (text, service, hints, found), const char* text, const char* service,
             const void* hints, void* found)
CONVERT_TEXT(char*, strptime, (text, format, time), const char* text, const char* format,
             void* time)

#define SCAN_HOOKS(name, with_list)                                                        \
  CONVERT_TEXT(int, with_list, (text, format, list), const char* text, const char* format, \
               va_list list)                                                               \
  HOOK(int, name, const char* text, const char* format, ...) {                             \
    if (is_tracing()) trace_call(SITE, USE_CONVERTED, TEXT(text), NO_BYTES);               \
    va_list list;                                                                          \
    va_start(list, format);                                                                \
    int count = REAL(with_list)(text, format, list);                                       \
    va_end(list);                                                                          \
    return count;                                                                          \
  }

SCAN_HOOKS(sscanf, vsscanf)
SCAN_HOOKS(__isoc99_sscanf, __isoc99_vsscanf)
SCAN_HOOKS(__isoc23_sscanf, __isoc23_vsscanf)
