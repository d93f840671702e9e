// The one definition of better: finite before not, then less violation, then
// lower cost. Its twin is in core/fitness.go.

typedef struct { vreal violation, cost; } fitness;

// judge makes a fitness. Whatever is not finite becomes the same worst one,
// which leaves better with only the other two rules.
INLINE fitness judge(vreal violation, vreal cost) {
  const vmask finite = (fabs(violation) < (real)INFINITY) & (fabs(cost) < (real)INFINITY);
  return (fitness){finite ? violation : (vreal)INFINITY, finite ? cost : (vreal)INFINITY};
}

INLINE vmask better(fitness a, fitness b) {
  return (a.violation < b.violation) | ((a.violation == b.violation) & (a.cost < b.cost));
}

// unscored stands for an individual that has not been evaluated yet. It ties
// with the worst fitness.
INLINE fitness unscored(void) { return (fitness){(vreal)INFINITY, (vreal)NAN}; }
INLINE vmask is_unscored(fitness f) { return f.cost != f.cost; }

INLINE fitness either(vmask which, fitness yes, fitness no) {
  return (fitness){which ? yes.violation : no.violation, which ? yes.cost : no.cost};
}
