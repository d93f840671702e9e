// A crew is the CREW work-items that share the genes of an individual, and the
// long sums of its objective. The host defines CREW, and GENE_SPACE, where the
// genes lie. All work-items of a group must make the same calls.

// meet waits for the whole work-group, and for its writes.
INLINE void meet(void) {
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#ifdef POCL_DEVICE_ADDRESS_BITS  // If a branch comes straight after a barrier, PoCL 3.1 takes one work-item's for all.
  volatile int between = 0;
#endif
}

#if CREW == 1
#define MEMBER 0
#define CREW_BARRIER()
#define UNROLL_SHARE
#else
#define MEMBER ((int)((uint)get_local_id(0) % CREW))
#define CREW_BARRIER() meet()
#define UNROLL_SHARE _Pragma("unroll 8")  // so that its reads overlap
#endif

typedef struct {
  local vreal *parts;        // one for each member
  GENE_SPACE vreal *values;  // room for as many numbers as there are genes
} crew;

// FOR_MY_SHARE runs over this member's share of a range with so many numbers.
// Its count is a constant, so that it can be unrolled.
#define FOR_MY_SHARE(i, from, step, length)                                           \
  for (int turn_##i = 0, i; turn_##i < ((length) + CREW - 1) / CREW; turn_##i++)      \
    if (i = (from) + (turn_##i * CREW + MEMBER) * (step), (length) % CREW == 0 || turn_##i * CREW + MEMBER < (length))

// together gives every member the sum, or the product, of all their parts.
INLINE vreal together(const crew *c, vreal part, bool multiply) {
#if CREW > 1
  c->parts[MEMBER] = part;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int reach = CREW / 2; reach >= 4; reach /= 2) {
    if (MEMBER < reach) c->parts[MEMBER] = part = multiply ? part * c->parts[MEMBER + reach] : part + c->parts[MEMBER + reach];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  part = c->parts[0];
  for (int i = 1; i < min(CREW, 4); i++) part = multiply ? part * c->parts[i] : part + c->parts[i];
  barrier(CLK_LOCAL_MEM_FENCE);
#endif
  return part;
}
