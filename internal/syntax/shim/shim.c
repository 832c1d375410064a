// The guest's side of wasm.Pool: tree-sitter's runtime behind input, call and reply. It is linked with one grammar.
// The runtime's sources are included, so that its private functions can be called and inlined.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "memory.c"

#define ts_malloc malloc
#define ts_calloc calloc
#define ts_realloc realloc
#define ts_free free

#include "lib.c"

#define EXPORT(name) __attribute__((export_name(name)))

// The work that one file may take. Ordinary code needs less than a tenth.
#define WORK_PER_BYTE 400
#define WORK_PER_FILE 1000000

const TSLanguage *grammar(void);

static const char *source;
static uint32_t source_size;
static int32_t work_left;

static inline void spend(int32_t work) {
  work_left -= work;
  if (work_left < 0) __builtin_trap();
}

#include "flatten.c"
#include "parse.c"

static char *request;
static uint32_t input_size;
static const void *reply_bytes;

// list_symbols replies with each symbol: 1 if it is named or else 0, its name, and a zero byte.
static uint32_t list_symbols(const TSLanguage *language) {
  Array(char) list = array_new();
  for (TSSymbol symbol = 0; symbol < language->symbol_count + language->alias_count; symbol++) {
    const char *name = language->symbol_names[symbol];
    array_push(&list, language->symbol_metadata[symbol].named ? '1' : '0');
    array_extend(&list, strlen(name) + 1, name);
  }
  reply_bytes = list.contents;
  return list.size;
}

// list_nodes replies with the records of the source's tree, or with none after a syntax error.
static uint32_t list_nodes(const TSLanguage *language) {
  work_left = WORK_PER_FILE + WORK_PER_BYTE * source_size;
  Subtree root = parse(language);
  if (!root.ptr || ts_subtree_error_cost(root) > 0) return 0;
  Records records = flatten(language, root);
  reply_bytes = records.contents;
  return records.size * sizeof(Record);
}

EXPORT("input") char *guest_input(uint32_t size) {
  forget_memory();
  input_size = size;
  request = reserve(size + 1);
  request[size] = 0;
  return request;
}

// The request is "s" for the symbols, or "p" to parse the payload.
EXPORT("call") uint32_t guest_call(uint32_t request_size) {
  if (request[0] == 's') return list_symbols(grammar());
  source = request + request_size;
  source_size = input_size - request_size;
  return list_nodes(grammar());
}

EXPORT("reply") const void *guest_reply(uint32_t unused) { return reply_bytes; }
