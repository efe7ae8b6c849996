package copytask

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/api/druid/v1alpha1"
)

// taskWith returns a task between two S3 buckets, with the YAML merged into its spec.
func taskWith(spec string) *v1alpha1.EtcdCopyBackupsTask {
	const stores = `{
		sourceStore: {provider: S3, container: old, prefix: etcd, secretRef: {name: keys}},
		targetStore: {provider: S3, container: new, prefix: etcd, secretRef: {name: keys}}}`

	task := &v1alpha1.EtcdCopyBackupsTask{ObjectMeta: metav1.ObjectMeta{Name: "move"}}

	for _, text := range []string{stores, spec} {
		if err := yaml.UnmarshalStrict([]byte(text), &task.Spec); err != nil {
			panic(err)
		}
	}

	return task
}

func TestBadInputNamesTheField(t *testing.T) {
	keys := &corev1.Secret{
		StringData: map[string]string{"region": "somewhere", "accessKeyID": "id", "secretAccessKey": "key"},
	}

	messageBySpec := map[string]string{
		"{targetStore: {container: old, prefix: /etcd/}}":      "spec.targetStore: is the same",
		"{sourceStore: {secretRef: {namespace: kube-system}}}": "spec.sourceStore.secretRef.namespace: ",
		"{podLabels: {app.kubernetes.io/part-of: etcd}}":       "spec.podLabels[app.kubernetes.io/part-of]: ",
		"{podLabels: {team: 'a b'}}":                           "spec.podLabels[team]: ",
	}

	for spec, message := range messageBySpec {
		_, err := review(State{Task: taskWith(spec), SourceSecret: keys, TargetSecret: keys})

		NewWithT(t).Expect(err).To(MatchError(HavePrefix(message)), spec)
	}
}

func TestTheNameMustLeaveRoomForTheJobsSuffix(t *testing.T) {
	task := taskWith("{}")
	task.Name = strings.Repeat("x", maxNameLength+1)

	_, err := review(State{Task: task})

	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("metadata.name: may have at most 56")))
}
