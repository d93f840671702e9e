version: "2"
linters:
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    depguard:
      rules:
        # A rule for each row of the table in docs/architecture.md, from the top. It denies the row to every file but
        # those of tests and of the rows above, so a package that has no row yet can import none of them.
        row-serve:
          files: [&tests "!$test", &testkit "!${base-path}/internal/{testkit,engine/enginetest,task/tasktest}/**", &cmd "!${base-path}/cmd/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/serve, desc: &order a package imports only from rows below its own in docs/architecture.md}
            - {pkg: github.com/skerry-ea/skerry/internal/verify, desc: *order}
        row-coordinator:
          files: [*tests, *testkit, *cmd, &serve "!${base-path}/internal/{serve,verify}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/coordinator, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/worker, desc: *order}
        row-runfolder:
          files: [*tests, *testkit, *cmd, *serve, &coordinator "!${base-path}/internal/{coordinator,worker}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/runfolder, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/terminal, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/agent, desc: *order}
        row-grid:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, &runfolder "!${base-path}/internal/{runfolder,terminal,agent}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/grid, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/cli, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/membership, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/statuspage, desc: *order}
        row-island:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, &grid "!${base-path}/internal/{grid,cli,membership,statuspage}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/island, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/migration, desc: *order}
        row-operators:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, &island "!${base-path}/{island,migration}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/operators, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/cgp, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/ordering, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/pareto, desc: *order}
        row-engine:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, &operators "!${base-path}/{operators,internal/cgp,internal/ordering,internal/pareto}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/engine, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/objective, desc: *order}
        row-clgpu:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, &engine "!${base-path}/internal/{engine,objective}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/clgpu, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/convergence, desc: *order}
        row-study:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, &clgpu "!${base-path}/{clgpu,internal/convergence}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/study, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/sweep, desc: *order}
        row-task:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, "!${base-path}/internal/{study,sweep}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/task, desc: *order}
        row-discover:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, &task "!${base-path}/internal/{study,sweep,task}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/discover$, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/surrogate, desc: *order}
        row-fit:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, &discover "!${base-path}/internal/{discover,surrogate}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/fit, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/front, desc: *order}
        row-minimum:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, &fit "!${base-path}/internal/{fit,front}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/minimum, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/multistart, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/trials, desc: *order}
        row-local:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, &minimum "!${base-path}/internal/{minimum,multistart,trials}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/local, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/answer, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/digits, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/elites, desc: *order}
        row-problem:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, *minimum, &local "!${base-path}/internal/{local,answer,digits,elites}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/problem, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/dataset, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/route, desc: *order}
        row-symbols:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, *minimum, *local, &problem "!${base-path}/internal/{problem,dataset,route}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/symbols, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/simulator, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/userc, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/spmd, desc: *order}
        row-spec:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, *minimum, *local, *problem, &symbols "!${base-path}/internal/{symbols,simulator,userc,spmd}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/spec, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/stored, desc: *order}
        row-core:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, *minimum, *local, *problem, *symbols, &spec "!${base-path}/{spec,internal/stored}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/core, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/formula, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/table, desc: *order}
        row-suggest:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *runfolder, *grid, *island, *operators, *engine, *clgpu, *task, *discover, *fit, *minimum, *local, *problem, *symbols, *spec, &core "!${base-path}/internal/{core,formula,table}/**"]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/suggest, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/profile, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/guard, desc: *order}
            - {pkg: github.com/skerry-ea/skerry/internal/ode, desc: *order}

        opencl:
          files: ["!${base-path}/clgpu/**"]
          deny:
            - {pkg: github.com/jgillich/go-opencl, desc: only clgpu imports go-opencl}
        # Whoever may import one of these is itself denied to all others, so nothing reaches OpenCL at second hand.
        no-device:
          files: [*tests, *testkit, "!${base-path}/{cmd/island,internal/worker,internal/verify,island,internal/objective}/**", *operators]
          deny:
            - {pkg: github.com/skerry-ea/skerry/clgpu, desc: &device "the coordinator builds without cgo, and migration knows no OpenCL"}
            - {pkg: github.com/skerry-ea/skerry/internal/objective, desc: *device}
            - {pkg: github.com/skerry-ea/skerry/internal/cgp, desc: *device}
            - {pkg: github.com/skerry-ea/skerry/operators, desc: *device}
            - {pkg: github.com/skerry-ea/skerry/island, desc: *device}
            - {pkg: github.com/skerry-ea/skerry/internal/worker, desc: *device}
            - {pkg: github.com/skerry-ea/skerry/internal/verify, desc: *device}
        no-network:
          files: [*tests, *testkit, *cmd, *serve, *coordinator, *grid, "!${base-path}/migration/**"]
          deny:
            - {pkg: net$, desc: &network island and all that it imports know no network}
            - {pkg: net/http, desc: *network}
            - {pkg: github.com/nats-io, desc: *network}
            - {pkg: github.com/hashicorp/memberlist, desc: *network}
            - {pkg: github.com/skerry-ea/skerry/migration, desc: *network}
        embedded-server:
          files: [*tests, "!${base-path}/internal/{serve,grid/server}/**"]
          deny:
            - {pkg: github.com/nats-io/nats-server, desc: &server only the coordinator embeds NATS}
            - {pkg: github.com/skerry-ea/skerry/internal/grid/server, desc: *server}
        testkit:
          files: [*tests, *testkit]
          deny:
            - {pkg: github.com/skerry-ea/skerry/internal/testkit, desc: it is for tests}
            - {pkg: github.com/skerry-ea/skerry/internal/engine/enginetest, desc: it is for tests}
            - {pkg: github.com/skerry-ea/skerry/internal/task/tasktest, desc: it is for tests}
run:
  build-tags: [privileged, k8s, packages]
