package upgrade_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

const restartsHeading = "### What restarts"

// podState identifies one run of a pod. It changes when the pod is replaced or one of its containers restarts.
type podState struct {
	workload string
	uid      types.UID
	// restarts has the restart count of each container.
	restarts map[string]int32
}

// podStates has the state of each pod.
type podStates map[client.ObjectKey]podState

// podStatesOf returns the state of the pods in the fixtures' namespaces. It leaves out pods that are terminating, and
// pods that are meant to end, such as those of Jobs.
func podStatesOf(ctx context.Context, fixtures []upgradeFixture) podStates {
	GinkgoHelper()

	states := podStates{}
	for _, fixture := range fixtures {
		for _, namespace := range fixture.namespaces {
			var pods corev1.PodList
			Expect(api.List(ctx, &pods, client.InNamespace(namespace))).To(Succeed())

			for _, pod := range pods.Items {
				if pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && pod.DeletionTimestamp == nil {
					states[client.ObjectKeyFromObject(&pod)] = stateOf(&pod)
				}
			}
		}
	}

	return states
}

func stateOf(pod *corev1.Pod) podState {
	state := podState{workload: pod.Name, uid: pod.UID, restarts: map[string]int32{}}

	if owner := metav1.GetControllerOf(pod); owner != nil {
		// A ReplicaSet's name is its Deployment's, followed by the hash of the pod template.
		state.workload = strings.TrimSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	}

	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		state.restarts[container.Name] = container.RestartCount
	}

	return state
}

// restartedPods names the pods that have restarted between the two snapshots. It ignores the workloads and containers
// whose restarts were announced.
func (before podStates) restartedPods(after podStates, announced []string) []string {
	var restarted []string

	for pod, old := range before {
		if slices.Contains(announced, old.workload) {
			continue
		}

		if hasRestarted(old, after[pod], announced) {
			restarted = append(restarted, fmt.Sprintf("%s of %s", pod, old.workload))
		}
	}

	return restarted
}

// hasRestarted reports whether a pod was replaced, or a container whose restart was not announced has restarted.
func hasRestarted(old, current podState, announced []string) bool {
	if current.uid != old.uid {
		return true
	}

	for container, restarts := range current.restarts {
		if restarts != old.restarts[container] && !slices.Contains(announced, container) {
			return true
		}
	}

	return false
}

func announcedRestarts() []string {
	GinkgoHelper()

	changelog, err := os.ReadFile(kind.Path("CHANGELOG.md"))
	Expect(err).NotTo(HaveOccurred())

	return parseRestarts(string(changelog))
}

var backquoted = regexp.MustCompile("`([^`]+)`")

// parseRestarts returns the quoted names in the first column of the newest version's table of restarts.
func parseRestarts(changelog string) []string {
	_, versions, _ := strings.Cut(changelog, "\n## ")
	newest, _, _ := strings.Cut(versions, "\n## ")
	_, section, _ := strings.Cut(newest, restartsHeading+"\n")
	section, _, _ = strings.Cut(section, "\n#")

	var workloads []string
	for line := range strings.Lines(section) {
		row, isRow := strings.CutPrefix(line, "|")
		if !isRow {
			continue
		}

		firstColumn, _, _ := strings.Cut(row, "|")
		for _, match := range backquoted.FindAllStringSubmatch(firstColumn, -1) {
			workloads = append(workloads, match[1])
		}
	}

	return workloads
}

func TestOnlyTheNewestVersionsTableExcusesARestart(t *testing.T) {
	g := NewWithT(t)

	// A raw string cannot hold backquotes, so apostrophes stand in for them.
	changelog := strings.ReplaceAll(`# Changelog

## Unreleased

### What restarts

Not 'etcd'.

| Workload | Why |
|---|---|
| 'api' and 'proxy' | Unlike 'scheduler' |

## 0.1.0

### What restarts

| 'database' | |
`, "'", "`")

	announced := parseRestarts(changelog)
	g.Expect(announced).To(ConsistOf("api", "proxy"))

	before := podStates{
		{Name: "api-1"}:      {workload: "api", uid: "a"},
		{Name: "database-0"}: {workload: "database", uid: "b"},
		{Name: "etcd-0"}:     {workload: "etcd", uid: "c"},
		{Name: "etcd-1"}:     {workload: "etcd", uid: "d"},
	}

	after := podStates{
		{Name: "database-0"}: {workload: "database", uid: "new"},
		{Name: "etcd-0"}:     {workload: "etcd", uid: "c", restarts: map[string]int32{"etcd": 1}},
		{Name: "etcd-1"}:     {workload: "etcd", uid: "d", restarts: map[string]int32{"proxy": 1}},
	}

	g.Expect(before.restartedPods(after, announced)).To(ConsistOf("/database-0 of database", "/etcd-0 of etcd"))
}
