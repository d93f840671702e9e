// A simulator as users write it.

void lift_of(real angle, const real *chords, real *lift) { *lift = angle * (chords[0] + chords[1]); }

void simulate(variables v, table data, outputs *out) {
  out->drag = v.angle * v.angle + v.foil;
  if (v.angle < 0) return;
  lift_of(v.angle, v.chords, &out->lift);
}
