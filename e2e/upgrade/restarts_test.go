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

// podLife changes when a pod is replaced, or one of its containers restarts.
type podLife struct {
	workload string
	uid      types.UID
	// restarts are by container.
	restarts map[string]int32
}

// podLives are by pod.
type podLives map[client.ObjectKey]podLife

// podsOf leaves out pods that are ending or meant to end.
func podsOf(ctx context.Context, holdings []holding) podLives {
	GinkgoHelper()

	lives := podLives{}
	for _, held := range holdings {
		for _, namespace := range held.namespaces {
			var pods corev1.PodList
			Expect(api.List(ctx, &pods, client.InNamespace(namespace))).To(Succeed())

			for _, pod := range pods.Items {
				if pod.Spec.RestartPolicy == corev1.RestartPolicyAlways && pod.DeletionTimestamp == nil {
					lives[client.ObjectKeyFromObject(&pod)] = lifeOf(&pod)
				}
			}
		}
	}

	return lives
}

func lifeOf(pod *corev1.Pod) podLife {
	life := podLife{workload: pod.Name, uid: pod.UID, restarts: map[string]int32{}}

	if owner := metav1.GetControllerOf(pod); owner != nil {
		life.workload = strings.TrimSuffix(owner.Name, "-"+pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey])
	}

	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		life.restarts[container.Name] = container.RestartCount
	}

	return life
}

// restartedBy names the pods that are no longer as they were, apart from the announced workloads and containers.
func (before podLives) restartedBy(after podLives, announced []string) []string {
	var restarted []string
	for pod, life := range before {
		changed := after[pod].uid != life.uid
		for container, restarts := range after[pod].restarts {
			changed = changed || restarts != life.restarts[container] && !slices.Contains(announced, container)
		}

		if changed && !slices.Contains(announced, life.workload) {
			restarted = append(restarted, fmt.Sprintf("%s of %s", pod, life.workload))
		}
	}

	return restarted
}

func announcedRestarts() []string {
	GinkgoHelper()

	changelog, err := os.ReadFile(kind.Path("CHANGELOG.md"))
	Expect(err).NotTo(HaveOccurred())

	return parseRestarts(string(changelog))
}

var quoted = regexp.MustCompile("`([^`]+)`")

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
		for _, match := range quoted.FindAllStringSubmatch(firstColumn, -1) {
			workloads = append(workloads, match[1])
		}
	}

	return workloads
}

func TestOnlyTheNewestVersionsTableExcusesARestart(t *testing.T) {
	g := NewWithT(t)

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

	before := podLives{
		{Name: "api-1"}:      {workload: "api", uid: "a"},
		{Name: "database-0"}: {workload: "database", uid: "b"},
		{Name: "etcd-0"}:     {workload: "etcd", uid: "c"},
		{Name: "etcd-1"}:     {workload: "etcd", uid: "d"},
	}

	after := podLives{
		{Name: "database-0"}: {workload: "database", uid: "new"},
		{Name: "etcd-0"}:     {workload: "etcd", uid: "c", restarts: map[string]int32{"etcd": 1}},
		{Name: "etcd-1"}:     {workload: "etcd", uid: "d", restarts: map[string]int32{"proxy": 1}},
	}

	g.Expect(before.restartedBy(after, announced)).To(ConsistOf("/database-0 of database", "/etcd-0 of etcd"))
}
