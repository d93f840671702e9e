// A catchment as two stores of water, in millimetres. Each day follows from the one before, which a formula cannot state.

real cost(variables v, table data) {
  real soil = 0, river = 0, squares = 0;
  for (int day = 0; day < data.rows; day++) {
    soil = soil * (1 - v.drying) + data.rain[day];
    const real spilled = fmax(soil - v.capacity, (real)0);
    soil -= spilled;
    river += spilled;
    const real flow = v.release * river;
    river -= flow;
    squares += (flow - data.flow[day]) * (flow - data.flow[day]);
  }
  return squares;
}
