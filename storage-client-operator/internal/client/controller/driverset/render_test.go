package driverset

import (
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/golden"
	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
)

// newState returns the state of a new DriverSet, in a cluster that has the given optional kinds.
func newState(spec storage.DriverSetSpec, served ...foreignkind.Kind) State {
	state := State{
		set:    &storage.DriverSet{ObjectMeta: metav1.ObjectMeta{Namespace: "storage", Name: Name}, Spec: spec},
		serves: map[foreignkind.Kind]bool{},
	}

	for _, kind := range served {
		state.serves[kind] = true
	}

	return state
}

// A change to a pod template in these files restarts those pods when the operator is upgraded. A restart of a node
// plugin breaks its FUSE mounts, so the changelog has to announce one.
func TestGoldenDrivers(t *testing.T) {
	placement := storage.Pods{
		NodeSelector: map[string]string{"disk": "remote"},
		Tolerations:  []corev1.Toleration{{Key: "storage", Operator: corev1.TolerationOpExists}},
	}

	everySetting := storage.DriverSetSpec{
		Images:         storage.DriverImages{Plugin: "example.test/cephcsi:1", Console: "example.test/console:1"},
		KubeletDir:     "/data/kubelet",
		Provisioners:   placement,
		NodePlugins:    placement,
		FenceLostNodes: true,
		AlertLabels:    map[string]string{"team": "storage"},
	}

	states := map[string]State{
		"defaults":  newState(storage.DriverSetSpec{}),
		"openshift": newState(everySetting, optionalKinds...),
	}

	renderers := []func(State) ([]runtime.ApplyConfiguration, error){
		renderSCC, renderDrivers, renderAlerts, renderConsole,
	}

	for name, state := range states {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)

			var objects []runtime.ApplyConfiguration
			for _, render := range renderers {
				rendered, err := render(state)
				g.Expect(err).NotTo(HaveOccurred())

				objects = append(objects, rendered...)
			}

			text, err := yaml.Marshal(objects)
			g.Expect(err).NotTo(HaveOccurred())

			golden.Check(t, "testdata/golden/"+name+".yaml", string(text))
		})
	}
}
