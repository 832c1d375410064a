// An allocator that forgets everything between files, so that the memory a file needs never depends on the files
// before it. It also serves the grammars' scanners. Running out traps.

#define PAGE_BYTES 65536
#define GROWTH_PAGES 16
#define LARGEST_BLOCK (1u << 30)

extern char __heap_base;

static uintptr_t heap_next, heap_end;

// Freed blocks by the logarithm of their size. Each holds the address of the next.
static void *free_blocks[32];

static void forget_memory(void) {
  heap_next = ((uintptr_t)&__heap_base + 7) & ~7;
  heap_end = __builtin_wasm_memory_size(0) * PAGE_BYTES;
  memset(free_blocks, 0, sizeof free_blocks);
}

__attribute__((noinline)) static void grow_heap(void) {
  size_t pages = (heap_next - heap_end) / PAGE_BYTES + 1;
  pages = (pages + GROWTH_PAGES - 1) / GROWTH_PAGES * GROWTH_PAGES;
  if (__builtin_wasm_memory_grow(0, pages) == SIZE_MAX) __builtin_trap();
  heap_end += pages * PAGE_BYTES;
}

// reserve returns memory that is never freed.
static inline void *reserve(size_t size) {
  void *block = (void *)heap_next;
  heap_next += (size + 7) & ~7;
  if (heap_next > heap_end) grow_heap();
  return block;
}

// A block's size is a power of two, whose logarithm stands before it.
static inline uint32_t *size_class(void *block) { return (uint32_t *)block - 1; }

void *malloc(size_t size) {
  if (size > LARGEST_BLOCK) __builtin_trap();
  uint32_t class = size <= 16 ? 4 : 32 - __builtin_clz(size - 1);
  void *block = free_blocks[class];
  if (block) {
    free_blocks[class] = *(void **)block;
    return block;
  }
  block = (char *)reserve(8 + (1u << class)) + 8;
  *size_class(block) = class;
  return block;
}

void free(void *block) {
  if (!block) return;
  *(void **)block = free_blocks[*size_class(block)];
  free_blocks[*size_class(block)] = block;
}

void *calloc(size_t count, size_t size) { return memset(malloc(count * size), 0, count * size); }

void *realloc(void *block, size_t size) {
  if (!block) return malloc(size);
  size_t held = 1u << *size_class(block);
  if (size <= held) return block;
  void *larger = memcpy(malloc(size), block, held);
  free(block);
  return larger;
}
