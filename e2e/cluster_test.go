//go:build k8s

// A real API server and Job controller, with no scheduler and no kubelet. Run
// these tests through scripts/k8s.

package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skerry-ea/skerry/internal/testkit"
)

const (
	coordinatorJob = "skerry-coordinator"
	islandsJob     = "skerry-islands"
)

func startControlPlane(t *testing.T) {
	key := writeFile(t, "key.pem", pem.EncodeToMemory(&pem.Block{
		Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(testkit.Must(rsa.GenerateKey(rand.Reader, 2048))),
	}))
	config := writeFile(t, "kubeconfig", []byte(`{kind: Config, apiVersion: v1, current-context: test,
		clusters: [{name: test, cluster: {server: "https://127.0.0.1:6443", insecure-skip-tls-verify: true}}],
		users: [{name: test, user: {token: test}}], contexts: [{name: test, context: {cluster: test, user: test}}]}`))
	t.Setenv("KUBECONFIG", config)
	t.Setenv("KUBECACHEDIR", t.TempDir())
	start(t, "etcd", "--unsafe-no-fsync")
	start(t, "kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none", "--cert-dir=.", "--service-cluster-ip-range=10.99.1.0/24",
		"--token-auth-file="+writeFile(t, "tokens", []byte("test,test,1,system:masters\n")),
		"--service-account-issuer=test", "--service-account-key-file="+key, "--service-account-signing-key-file="+key)
	testkit.Eventually(t, "the API server is ready", func() bool {
		probe := start(t, "kubectl", "get", "--raw=/readyz")
		<-probe.done
		return probe.command.ProcessState.Success()
	})
	start(t, "kube-controller-manager", "--kubeconfig="+config, "--secure-port=0", "--leader-elect=false",
		"--controllers=job,deployment,replicaset,serviceaccount,garbagecollector")
}

// namespace is a test's part of the cluster. It enforces Pod Security "restricted".
type namespace struct {
	t    *testing.T
	name string
}

func newNamespace(t *testing.T) namespace {
	n := namespace{t, "test-" + strings.ToLower(rand.Text()[:8])}
	n.kubectl("create", "namespace", n.name)
	n.kubectl("label", "namespace", n.name, "pod-security.kubernetes.io/enforce=restricted", "pod-security.kubernetes.io/warn=restricted")
	n.kubectl("create", "secret", "generic", "skerry", "--from-literal=token="+n.name)
	testkit.Eventually(t, "the namespace has its account", func() bool { return n.kubectl("get", "serviceaccounts", "--output=name") != "" })
	return n
}

func (n namespace) kubectl(args ...string) string {
	n.t.Helper()
	return n.kubectlWith("", args...)
}

func (n namespace) kubectlWith(input string, args ...string) string {
	n.t.Helper()
	return startWith(n.t, input, append([]string{"kubectl", "--namespace=" + n.name, "--warnings-as-errors"}, args...)...).exits(0).stdout.String()
}

func (n namespace) get(into any, args ...string) {
	n.t.Helper()
	testkit.Check(n.t, json.Unmarshal([]byte(n.kubectl(append([]string{"get", "--output=json"}, args...)...)), into))
}

func manifests(name string) string { return testkit.Must(filepath.Abs("../deploy/k8s/" + name)) }

// kustomization writes a user's folder over an overlay. In text, K8S stands for
// the way to deploy/k8s. Files are pairs of a name and a content.
func kustomization(t *testing.T, overlay, text string, files ...string) (folder string) {
	folder = t.TempDir()
	text = strings.ReplaceAll("resources: [K8S/overlays/"+overlay+"]\n"+text, "K8S", testkit.Must(filepath.Rel(folder, manifests(""))))
	for file := range slices.Chunk(append(files, "kustomization.yaml", text), 2) {
		testkit.Check(t, os.WriteFile(filepath.Join(folder, file[0]), []byte(file[1]), 0o600))
	}
	return folder
}

func (n namespace) apply(folder string) {
	n.t.Helper()
	n.kubectl("apply", "--validate=strict", "--kustomize", folder)
}

// pod holds the fields that the manifests use.
type pod struct {
	Metadata struct {
		Name                string
		Labels, Annotations map[string]string
		DeletionTimestamp   string
	}
	Spec struct {
		InitContainers, Containers []container
		ShareProcessNamespace      bool
		Volumes                    []volume
		SecurityContext            struct{ RunAsUser, RunAsGroup int }
	}
	Status struct{ Phase string }
}

func (p pod) index() string {
	return p.Metadata.Annotations["batch.kubernetes.io/job-completion-index"]
}

// pending waits until a Job has so many pods that nobody has run, and returns them by index.
func (n namespace) pending(job string, count int) []pod {
	n.t.Helper()
	var list struct{ Items []pod }
	testkit.Eventually(n.t, fmt.Sprintf("%s has %d pending pods", job, count), func() bool {
		list.Items = nil
		n.get(&list, "pods", "--selector=job-name="+job, "--field-selector=status.phase=Pending")
		return len(list.Items) == count
	})
	slices.SortFunc(list.Items, func(a, b pod) int { return strings.Compare(a.index(), b.index()) })
	return list.Items
}

func (n namespace) setStatus(p pod, status string) {
	n.t.Helper()
	n.kubectl("patch", "pod", p.Metadata.Name, "--subresource=status", `--patch={"status": `+status+"}")
}

// bind stands in for the scheduler. From then on the pod waits for exit to end it.
func (n namespace) bind(p pod) {
	n.t.Helper()
	n.kubectlWith(`{"apiVersion": "v1", "kind": "Binding", "metadata": {"name": "`+p.Metadata.Name+`"}, "target": {"name": "node"}}`,
		"create", "--filename=-")
	n.setStatus(p, `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}`)
}

// exit reports, as a kubelet would, that a container has ended its pod.
func (n namespace) exit(p pod, container string, code int) {
	n.t.Helper()
	phase, list := "Failed", "containerStatuses"
	if code == 0 {
		phase = "Succeeded"
	}
	if container != p.Spec.Containers[0].Name {
		list = "initContainerStatuses"
	}
	n.setStatus(p, fmt.Sprintf(`{"phase": %q, "conditions": [{"type": "Ready", "status": "False"}],
		%q: [{"name": %q, "state": {"terminated": {"exitCode": %d}}}]}`, phase, list, container, code))
}

// ends waits for a Job to end, and checks how.
func (n namespace) ends(job, want, reason string) {
	n.t.Helper()
	var got string
	testkit.Eventually(n.t, job+" ends", func() bool {
		got = n.kubectl("get", "job", job, `--output=go-template={{range .status.conditions}}`+
			`{{if eq .type "Complete" "Failed"}}{{.type}} {{.reason}}{{end}}{{end}}`)
		return got != ""
	})
	if got != want+" "+reason {
		n.t.Fatalf("%s ended as %s, want %s %s", job, got, want, reason)
	}
}
