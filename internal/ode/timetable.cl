// Takes a stepper through a timetable, which the formula compiler lays out in the data. On the way to each stop
// the lanes also make their moving stops, whose times depend on the variables:
//
//   do { choose_stretch(w, stop); the steps; each lane's w->event; } while (!w->is_at_stop);

// A stop is these numbers. Its last time is that of its trajectory's last stop.
enum { STOP_TIME, STOP_LAST_TIME, STOP_KIND, STOP_INDEX, STOP_SIZE = STOP_INDEX + 2 };
enum { BEGIN_STOP, EVENT_STOP, BREAK_STOP, ROW_STOP };
#define NO_EVENT ((real)INFINITY)

typedef struct {
  stepper stepper;
  int label;
  vreal end;                             // of the trajectory
  vreal moving_times[MOVING_STOPS + 1];  // infinite once they are past
  vreal event;                           // which ends the present stretch
  bool is_at_stop;                       // that stretch is the last before the stop
} walk;

// integer_at comes from the formula compiler, with the data.
INLINE int index_of(global const real *stop) { return integer_at(stop + STOP_INDEX); }

// begin_label comes after the caller has set the states, the end and the moving times.
INLINE void begin_label(walk *w, global const real *stop) {
  const real from = stop[STOP_TIME];
  begin_trajectory(&w->stepper, from, w->end);
  for (int m = 0; m < MOVING_STOPS; m++) {
    if (moving_events[m] >= 0) fail(&w->stepper, w->moving_times[m] != w->moving_times[m]);
    w->moving_times[m] = larger(w->moving_times[m], from);
  }
}

// choose_stretch sends each lane to its next moving stop before this stop. Once no lane has any, all go
// to the stop. At one time, events come in the order of their numbers, and before a row.
INLINE void choose_stretch(walk *w, global const real *stop) {
  vreal time = stop[STOP_TIME], event = stop[STOP_KIND] == EVENT_STOP ? index_of(stop) : NO_EVENT, chosen = -1;
  for (int m = 0; m < MOVING_STOPS; m++) {
    const vreal at = w->moving_times[m], its_event = moving_events[m];
    const vmask is_sooner = (at <= w->end) & ((at < time) | (at == time) & (its_event < event));
    time = is_sooner ? at : time, event = is_sooner ? its_event : event, chosen = is_sooner ? (vreal)m : chosen;
  }
  for (int m = 0; m < MOVING_STOPS; m++) w->moving_times[m] = chosen == (real)m ? (vreal)INFINITY : w->moving_times[m];
  w->is_at_stop = !ANY(chosen >= (real)0);
  if (!w->is_at_stop) time = chosen >= (real)0 ? time : w->stepper.end, event = chosen >= (real)0 ? event : (vreal)NO_EVENT;
  w->event = time <= w->end ? event : (vreal)NO_EVENT;
  begin_stretch(&w->stepper, smaller(time, w->end));
}

// set_state changes a state in the lanes that have reached an event.
INLINE void set_state(walk *w, int event, int i, vreal value) {
  const vmask is_due = (w->event == (real)event) & (w->stepper.credit > (real)0);
  w->stepper.y[i] = is_due ? value : w->stepper.y[i];
  fail(&w->stepper, is_due & !is_finite(value));
}
