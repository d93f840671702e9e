# A program as the objective. It is started once for each point.
variables:
  angle: [5, 80]
  spin: [0, 2]
maximize:
  command: [./throw.sh, "{angle}", "{spin}"]
  timeout: 10s
