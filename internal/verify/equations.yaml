# x[0] makes this stiff, x[1] moves an event and a switch, x[2] is a frequency, and past 1 x[3] makes it blow up.
variables:
  x: {min: 0, max: 1e6, count: 4}
let:
  binding: x[0]*(blood*(1 - bound) - bound)
ode:
  time: t
  from: 0
  by: subject
  states:
    gut: {start: dose, rate: -gut}
    blood: {start: 0, rate: gut - binding - blood^1.5/2}
    bound: {start: 0, rate: binding}
    effect: {start: 0, rate: "bound*cos(t) + (1 if t > 2*x[1] else 0) - effect"}
    angle: {start: 1, rate: speed}
    speed: {start: 0, rate: "-x[2]^2*sin(angle)"}
    runaway: {start: "x[3]/4", rate: runaway^2}
  events:
    - {at: 2, set: {gut: gut + dose}}
    - {at: "x[1]", set: {gut: gut/2, speed: -speed}}
fit: seen ~ gut + 2*blood + 3*bound + effect + angle + runaway
