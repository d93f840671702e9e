// What auto keeps for a deme, beside its table. aims.cl explains it.

#define NEIGHBOURS 8

// method.go must allow for the size of this.
typedef struct {
  real low[OBJECTIVES], per_range[OBJECTIVES];  // the scale
  real first_reach[OBJECTIVES];                 // half of the first generation's range
  real first_epsilon;
  float weights[OBJECTIVES][CAPACITY];
  float steps[CAPACITY];  // of SCATTER, in vary.cl
  uint neighbours[NEIGHBOURS][CAPACITY];
  float keys[OBJECTIVES][COLUMNS], places[OBJECTIVES][CAPACITY];  // a place is a member's scaled costs
} notebook;

#define NOTE(d) ((global notebook *)(d)->notes)
