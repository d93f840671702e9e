//go:build k8s

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
	"github.com/skerry-ea/skerry/spec"
)

func TestKubernetes(t *testing.T) {
	startControlPlane(t)
	t.Run("policies", func(t *testing.T) {
		for name, test := range map[string]func(namespace){
			"every overlay completes": everyOverlayCompletes, "a server's islands scale": aServersIslandsScale, "eviction is no failure": evictionIsNoFailure,
			"crashes are counted": crashesAreCounted, "two runs share a namespace": twoRunsShareANamespace,
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				test(newNamespace(t))
			})
		}
	})
	t.Run("unreachable node", func(t *testing.T) { podsLeaveANodeThatIsOutOfService(newNamespace(t)) })
	t.Run("image", func(t *testing.T) {
		for name, test := range map[string]func(*node){
			"the example": theExample, "kills": killedPodsAreReplaced, "bad run file": aBadRunFileFailsBothJobs,
			"no GPU": anIslandWithoutItsGPUFails, "outside NATS and large data": outsideNATSAndLargeData,
		} {
			t.Run(name, func(t *testing.T) { test(newNode(t)) })
		}
	})
}

// One island finishes; the others were never scheduled.
func everyOverlayCompletes(n namespace) {
	overlays := testkit.Must(filepath.Glob(manifests("overlays/*")))
	overlays = slices.DeleteFunc(overlays, func(overlay string) bool { return overlay == manifests("overlays/serve") }) // It has no Jobs.
	if len(overlays) < 3 {
		n.t.Fatalf("the overlays are %v", overlays)
	}
	for _, overlay := range append(overlays, manifests("base")) {
		n = newNamespace(n.t)
		n.apply(overlay)
		n.exit(n.pending(islandsJob, 3)[1], "island", 0)
		n.exit(n.pending(coordinatorJob, 1)[0], "coordinator", 0)
		n.ends(islandsJob, "Complete", "SuccessPolicy")
		n.ends(coordinatorJob, "Complete", "CompletionsReached")
		n.pending(islandsJob, 0)
	}
}

func aServersIslandsScale(n namespace) {
	n.apply(manifests("overlays/serve"))
	for _, islands := range []int{3, 5, 1} {
		n.kubectl("scale", "deployment/skerry-islands", fmt.Sprint("--replicas=", islands))
		testkit.Eventually(n.t, fmt.Sprintf("there are %d islands and a server", islands), func() bool {
			pods := n.kubectl("get", "pods", "--output=name")
			return strings.Count(pods, "skerry-islands") == islands && strings.Count(pods, "skerry-server") == 1
		})
	}
	if others := n.kubectl("get", "jobs,configmaps", "--selector=app.kubernetes.io/name=skerry", "--output=name"); others != "" {
		n.t.Errorf("a server needs none of %s", others)
	}
}

const oneIsland = "replicas: [{name: skerry-islands, count: 1}]\n"

func backoffLimit(limit int) string {
	return fmt.Sprintf("patches: [{target: {kind: Job}, patch: '- {op: replace, path: /spec/backoffLimit, value: %d}'}]\n", limit)
}

func bothPods(n namespace) []pod {
	return append(n.pending(coordinatorJob, 1), n.pending(islandsJob, 1)...)
}

func (n namespace) evict(p pod) {
	n.kubectlWith(`{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "`+p.Metadata.Name+`"}}`,
		"create", "--filename=-", "--raw=/api/v1/namespaces/"+n.name+"/pods/"+p.Metadata.Name+"/eviction")
}

func evictionIsNoFailure(n namespace) {
	n.apply(kustomization(n.t, "cpu", oneIsland+backoffLimit(0)))
	for _, p := range bothPods(n) {
		n.bind(p)
		n.evict(p)
		n.exit(p, p.Spec.Containers[0].Name, 137) // It outstayed its grace.
	}
	for _, p := range bothPods(n) {
		n.bind(p)
		n.kubectl("delete", "pod", p.Metadata.Name, "--wait=false")
		n.exit(p, p.Spec.Containers[0].Name, 143)
	}
	for _, p := range bothPods(n) {
		n.exit(p, p.Spec.Containers[0].Name, 0)
	}
	n.ends(islandsJob, "Complete", "SuccessPolicy")
	n.ends(coordinatorJob, "Complete", "CompletionsReached")
}

// This runs alone, since its garbage collector would take other tests' pods too.
func podsLeaveANodeThatIsOutOfService(n namespace) {
	n.kubectlWith(`{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "node"}}`, "create", "--filename=-")
	defer n.kubectl("delete", "node", "node")
	n.apply(kustomization(n.t, "cpu", oneIsland+backoffLimit(0)))
	for _, p := range bothPods(n) {
		n.bind(p)
		n.evict(p) // No kubelet reports its end.
	}
	for _, job := range []string{coordinatorJob, islandsJob} {
		testkit.Eventually(n.t, job+" has a terminating pod, and no other", func() bool {
			return n.kubectl("get", "job", job, "--output=jsonpath={.status.active}/{.status.terminating}") == "/1"
		})
	}
	start(n.t, "PATH="+bin+":"+os.Getenv("PATH"), manifests("fetch"), "folder", "--namespace="+n.name).exits(1, "still at work")

	n.kubectl("taint", "node", "node", "node.kubernetes.io/out-of-service=nodeshutdown:NoExecute")
	start(n.t, "kube-controller-manager", "--kubeconfig="+os.Getenv("KUBECONFIG"), "--secure-port=0", "--leader-elect=false", "--controllers=podgc")
	bothPods(n)
}

func crashesAreCounted(n namespace) {
	n.apply(kustomization(n.t, "cpu", oneIsland+backoffLimit(1)))
	for _, code := range []int{1, 137} {
		for _, p := range bothPods(n) {
			n.exit(p, p.Spec.Containers[0].Name, code)
		}
	}
	n.ends(islandsJob, "Failed", "BackoffLimitExceeded")
	n.ends(coordinatorJob, "Failed", "BackoffLimitExceeded")
}

func twoRunsShareANamespace(n namespace) {
	for i, name := range []string{"a", "b"} {
		n.apply(kustomization(n.t, "nvidia", fmt.Sprintf(`nameSuffix: -%s
labels: [{pairs: {app.kubernetes.io/instance: %[1]s}, includeSelectors: true}]
replicas: [{name: skerry-islands, count: %d}]
images: [{name: skerry, newName: example/skerry, newTag: v1}]
secretGenerator: [{name: skerry, literals: [token=%[1]s]}]
`, name, 4+i)))
		island := n.pending(islandsJob+"-"+name, 4+i)[0].Spec
		selected := n.kubectl("get", "service", coordinatorJob+"-"+name, "--output=jsonpath={.spec.selector}")
		if env := fmt.Sprint(island.Containers[0].Env); !strings.Contains(env, "COORDINATOR "+coordinatorJob+"-"+name) ||
			!strings.Contains(env, "skerry-"+name+"-") || !strings.Contains(selected, `instance":"`+name) || island.InitContainers[0].Image != "example/skerry:v1" {
			n.t.Errorf("run %s has the selector %s and the islands %+v", name, selected, island)
		}
	}
}

func (n *node) runAll(job string, count int) (running []*runningPod) {
	for _, p := range n.pending(job, count) {
		running = append(running, n.run(p))
	}
	return running
}

// completes sees a run to its end, and returns the result in the coordinator's log.
func (n *node) completes(coordinator *runningPod, islands ...*runningPod) (result spec.Result) {
	n.t.Helper()
	coordinator.ends(0)
	for _, island := range islands {
		island.exits(0)
	}
	islands[0].ends(0)
	for _, island := range islands[1:] {
		// The Job controller is removing it.
		<-start(n.t, "kubectl", "--namespace", n.name, "delete", "pod", island.Metadata.Name, "--force").done
	}
	n.ends(coordinatorJob, "Complete", "CompletionsReached")
	n.ends(islandsJob, "Complete", "SuccessPolicy")
	testkit.Check(n.t, json.Unmarshal([]byte(coordinator.stdout.String()), &result))
	return result
}

// The islands start first, and one of the three is never scheduled.
func theExample(n *node) {
	n.apply(manifests("overlays/cpu"))
	pending := n.pending(islandsJob, 3)
	islands := []*runningPod{n.run(pending[0]), n.run(pending[2])}
	islands[1].says("(waiting for a coordinator)")
	coordinator := n.runAll(coordinatorJob, 1)[0]
	result := n.completes(coordinator, islands...)
	if result.Stop != spec.StopTarget || result.Objective > 1e-6 || len(result.Variables.Array("x")) != 100 || result.Islands[1].Slot != 2 {
		n.t.Errorf("%+v", result)
	}
	fetched := n.fetch("result.json")
	if fetched != coordinator.stdout.String() {
		n.t.Errorf("fetched %s", fetched)
	}

	// A coordinator that is run again after the end waits for an island, to tell it that the run is over.
	n.kubectl("delete", "jobs", "--all", "--cascade=foreground")
	n.apply(manifests("overlays/cpu"))
	again := n.runAll(coordinatorJob, 1)[0]
	again.passesProbes()
	n.completes(again, n.run(n.pending(islandsJob, 3)[1]))
	if again.stdout.String() != coordinator.stdout.String() {
		n.t.Errorf("the result became %s", &again.stdout)
	}
}

// fetch runs deploy/k8s/fetch and returns one of the files. With no kubelet,
// podman does the "kubectl exec".
func (n *node) fetch(file string) string {
	shim, folder := n.t.TempDir(), filepath.Join(n.t.TempDir(), "a folder")
	testkit.Check(n.t, os.WriteFile(shim+"/kubectl", fmt.Appendf(nil, `#!/bin/sh
[ "$2" = exec ] || exec %s/kubectl "$@"
pod=${3#pod/}; shift 4
for try in $(seq 100); do podman exec "$pod" true 2>/dev/null && break; sleep 0.2; done
exec podman exec "$pod" "$@"`, bin), 0o700))
	script := start(n.t, "PATH="+shim+":"+os.Getenv("PATH"), manifests("fetch"), folder, "--namespace="+n.name)
	var list struct{ Items []pod }
	testkit.Eventually(n.t, "fetch has made its pod", func() bool {
		n.get(&list, "pods", "--selector=!job-name")
		return len(list.Items) == 1 || script.ended()
	})
	if !script.ended() {
		n.run(list.Items[0])
	}
	script.exits(0)
	return string(testkit.Must(os.ReadFile(filepath.Join(folder, file))))
}

const ownRunFile = "configMapGenerator: [{name: skerry-run, behavior: replace, files: [run.yaml=own.yaml]}]\n"

// watch lets the harness read a coordinator's status page.
func (n *node) watch(coordinator *runningPod) run {
	coordinator.passesProbes()
	return run{process: coordinator.process}
}

func killedPodsAreReplaced(n *node) {
	n.apply(kustomization(n.t, "cpu", ownRunFile, "own.yaml", endless))
	// The first island compiles the kernels for the four that follow.
	n.sharedKernels = true
	coordinator, islands := n.runAll(coordinatorJob, 1)[0], []*runningPod{n.run(n.pending(islandsJob, 3)[0])}
	n.watch(coordinator).until("the first evolves", all(1, evolving))
	islands = append(islands, n.runAll(islandsJob, 2)...)
	before := n.watch(coordinator).until("all migrate and checkpoint", all(3, func(i spec.IslandResult) bool { return migrating(i) && checkpointed(i) }))
	for _, island := range islands {
		island.passesProbes()
	}
	islands[2].kill("QUIT") // PoCL's LLVM swallows the first.
	islands[2].kill("QUIT") // Go takes it as it does a panic.
	islands[2].ends(crashed)
	islands[1].kill("KILL")
	islands[1].ends(137)
	coordinator.kill("KILL")
	coordinator.ends(137)

	coordinator = n.runAll(coordinatorJob, 1)[0]
	copy(islands[1:], n.runAll(islandsJob, 2))
	resumed := n.watch(coordinator)
	resumed.until("all are back", all(3, evolving))
	for slot := range islands {
		resumed.receives(slot)
	}
	resumed.until("it is solved", func(s spec.Result) bool { return s.Objective < 1+1e-12 })
	resumed.stop(n.name)
	result := n.completes(coordinator, islands...)
	for slot, island := range result.Islands {
		if restored := strings.Contains(islands[slot].stderr.String(), `"restored"`); restored != (slot > 0) || island.Received <= before.Islands[slot].Received {
			n.t.Errorf("island %d: %+v\n%s", slot, island, &islands[slot].stderr)
		}
	}
	if x := result.Variables.Array("x"); result.Seed != before.Seed || !testkit.Near(result.Objective, 1, 1e-12) || !testkit.Near(x[7], 1.75, 1e-6) {
		n.t.Errorf("%+v", result)
	}
}

func aBadRunFileFailsBothJobs(n *node) {
	n.apply(kustomization(n.t, "cpu", ownRunFile, "own.yaml", "variables: {x: [0, 1]}\nminimize: y^2"))
	for _, job := range []string{coordinatorJob, islandsJob} {
		n.run(n.pending(job, map[string]int{coordinatorJob: 1, islandsJob: 3}[job])[0]).ends(2, `run.yaml:2:11: unknown name "y"`)
		n.ends(job, "Failed", "PodFailurePolicy")
	}
}

func anIslandWithoutItsGPUFails(n *node) {
	n.apply(manifests("overlays/nvidia"))
	n.run(n.pending(islandsJob, 3)[0]).ends(2, `no device matches "gpu"`)
	n.ends(islandsJob, "Failed", "PodFailurePolicy")
}

func outsideNATSAndLargeData(n *node) {
	start(n.t, "nats-server", "--addr="+nodeIP, "--jetstream", "--store_dir=.", "--user=u", "--pass=p").says("(Server is ready)")
	n.kubectl("create", "secret", "generic", "skerry-nats", "--from-literal=url=nats://"+nodeIP+":4222", "--from-literal=user=u", "--from-literal=password=p")
	table := "x,y,remark\n"
	for x := range 200 {
		table += fmt.Sprintf("%d,%d,%s\n", x, 3*x+2, strings.Repeat("padding ", 1000))
	}
	testkit.Check(n.t, os.WriteFile(n.claim("skerry-data")+"/large.csv", []byte(table), 0o644))
	n.apply(kustomization(n.t, "nats", "components: [K8S/components/data]\n"+oneIsland+ownRunFile,
		"own.yaml", "data: /data/large.csv\nvariables: {a: [0, 9], b: [0, 9]}\nfit: y ~ a*x + b\nstop: {target: 1e-9}"))
	result := n.completes(n.runAll(coordinatorJob, 1)[0], n.runAll(islandsJob, 1)...)
	if !testkit.Near(result.Variables.Number("a"), 3, 1e-5) || !testkit.Near(result.Variables.Number("b"), 2, 1e-5) {
		n.t.Errorf("%+v", result)
	}
}
