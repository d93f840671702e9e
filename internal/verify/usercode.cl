// Scalar code as users write it. Each sample must give the same on vectors as it does alone.

typedef struct { number x, y; int turns[2]; } pair;
typedef struct { int rows; global const number *column; } columns;
enum side { LEFT = 1, RIGHT };
constant number STEPS[][2] = {{1, 2}, {3, 5}, {8, 13}, {21, 34}};

int rows_of(const columns *c) { return c->rows; }
pair swapped(pair p) { return (pair){.y = p.x, .x = p.y, .turns = {p.turns[1] + 1}}; }
void add_if_positive(number *sum, number x) {
  if (x <= 0) return;
  *sum += x;
}

number loops(number a, number b) {
  int n = (int)(8 * fabs(a)), steps = 0, i;
  while (n > 1) n = n % 2 ? 3 * n + 1 : n >> 1, steps++;
  for (i = 0; i < 9; i++) {
    if (i < b) continue;
    if (i * b > 7) break;
    for (int j = 0; j < i; j++) {
      if (j * a > 9) return -steps;
      steps += j;
    }
  }
  do steps -= 3; while (steps > 10 * b);
  return steps + 100 * i;
}

number memory(number a, number b, columns c) {
  pair p = {a, b}, q[2] = {swapped(p), 1, 2};
  number sum = 0, squares[4];
  if (a > b) p = swapped(p);
  for (int i = 0; i < rows_of(&c); i++) squares[i] = c.column[i] * p.x, add_if_positive(&sum, squares[i]);
  const int k = (int)(4 * a);
  const enum side s = b < 0 ? LEFT : RIGHT;
  const number *last = squares + 3;
  // Where k is out of range, neither array may be read.
  sum += k >= 0 && k < 4 && STEPS[k][s - 1] > 2 ? squares[k] + c.column[k] : *last;
  return sum + (b > 1 ? p : q[0]).turns[0] + q[1].y + q[1].turns[1] + sizeof q / sizeof *q;
}

number integers(number a, number b) {
  const int i = 5 * a, j = 2 * b;
  const bool is_set = a;
  uint u = i;
  char small = 100;
  small += j;
  long wide = ((long)i << 33) + (j != 0 ? i / j + i % j : ~i);
  const int before = u++ > 7u || --wide < 0;
  return (wide >> 30) + (wide & 15) + u % 97 + before + is_set + !j + small + abs(i) + clamp(i, -2, 3) + max(i, j);
}

number functions(number a, number b) {
  const number root = sqrt(a), unit = a / 4;
  number sum = isnan(root) ? fmax(root, b) : fmin(log(a - 1), root) + rsqrt(a + 1);
  if (!isfinite(1 / b)) return pown(a, 3) + cbrt(a);
  sum += sin(a) + cos(b) + tan(unit) + exp(unit) + pow(fabs(b), unit) + fmod(a, b) + atan2(a, b) + acos(unit) + tanh(b) + hypot(a, b);
  sum += floor(a) + ceil(b) + rint(a) + trunc(b) + round(a) + fdim(a, b) + copysign(a, b) + fma(a, b, unit) + mix(a, b, (number)0.25f);
  return 100 + sum + sin((float)a) * M_PI_F;
}

number sample(int which, number a, number b, global const number *column) {
  const columns c = {4, column};
  return which == 0 ? loops(a, b) : which == 1 ? memory(a, b, c) : which == 2 ? integers(a, b) : functions(a, b);
}
