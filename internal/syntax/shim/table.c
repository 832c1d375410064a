// Remembers look-ups in the parse table, most of whose states are lists that must be searched.

#define REMEMBERED_BITS 14

static struct {
  uint32_t key; // 0 for none: state 0 is for errors, and never reached
  uint32_t value;
} remembered[1 << REMEMBERED_BITS];

__attribute__((noinline)) static uint16_t search_table(TSStateId state, TSSymbol symbol) {
  return ts_language_lookup(language, state, symbol);
}

static inline uint16_t look_up(TSStateId state, TSSymbol symbol) {
  uint32_t key = (uint32_t)state << 16 | symbol;
  uint32_t slot = key * 2654435761u >> (32 - REMEMBERED_BITS);
  if (remembered[slot].key != key) {
    remembered[slot].key = key;
    remembered[slot].value = search_table(state, symbol);
  }
  return remembered[slot].value;
}

// actions_for returns an entry that counts the actions, which follow it.
static inline const TSParseActionEntry *actions_for(TSStateId state, TSSymbol symbol) {
  return &language->parse_actions[look_up(state, symbol)];
}

#define ts_language_lookup(language, state, symbol) look_up(state, symbol)
