package clustermanager_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/controller/clustermanager"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/rollout"
	"github.com/quartet-operators/quartet/shared/golden"
)

const released = "../../../testdata/v1/"

const settingsText = `
aws:
  addOns: [cni]
  machine: {imageLookupOrg: "123456789012"}
vsphere:
  addOns: [cni]
  vCenters: [{server: vcenter.test}]
`

// A new name for a machine template, or any change to a KubeadmControlPlane's kubeadmConfigSpec, would replace those
// machines when the operator is upgraded. Raise config.Edition with such a change. A new revision of a pod restarts
// every hosted control plane.
func TestGoldenChildren(t *testing.T) {
	for _, name := range []string{"aws", "hosted", "vsphere-upgrading"} {
		t.Run(name, func(t *testing.T) {
			manager := golden.Sample[clusterv1.ClusterManager](t, released+"manager-"+name+".yaml")

			golden.Check(t, "testdata/"+name+".golden.yaml", render(t, manager))
		})
	}
}

func TestReleasedStagesOpen(t *testing.T) {
	g := NewWithT(t)
	manager := golden.Sample[clusterv1.ClusterManager](t, released+"manager-vsphere-upgrading.yaml")

	var stages rollout.Stages
	g.Expect(json.Unmarshal([]byte(manager.Annotations[clusterv1.StagesAnnotation]), &stages)).To(Succeed())

	g.Expect(stages).To(Equal(rollout.Stages{
		ControlPlane: rollout.Stage{Version: "v1.34.0", Image: "newer"},
		Rest:         rollout.Stage{Version: "v1.33.0", Image: "image"},
	}))
}

func render(t *testing.T, manager *clusterv1.ClusterManager) string {
	t.Helper()
	g := NewWithT(t)

	scheme := runtime.NewScheme()
	g.Expect(clientgoscheme.AddToScheme(scheme)).To(Succeed())
	g.Expect(clusterv1.AddToScheme(scheme)).To(Succeed())

	settings, err := config.Parse([]byte(settingsText))
	g.Expect(err).NotTo(HaveOccurred())
	settings.Namespace = "operator"

	objects := fake.NewClientBuilder().WithScheme(scheme).WithObjects(references(t)...).Build()

	var noKey seal.Key

	preview, err := clustermanager.Define(settings, noKey, nil).Render(t.Context(), scheme, objects, manager)
	g.Expect(err).NotTo(HaveOccurred())

	var documents strings.Builder
	for _, change := range preview.Changes {
		abridgeSecret(change.After)

		document, err := yaml.Marshal(change.After.Object)
		g.Expect(err).NotTo(HaveOccurred())
		fmt.Fprintf(&documents, "---\n%s", document)
	}

	return documents.String()
}

func references(t *testing.T) []client.Object {
	t.Helper()
	keyring := golden.Sample[corev1.Secret](t, released+"hosted-keyring.yaml")

	return []client.Object{
		keyring,
		&corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: keyring.Namespace, Name: "etcd-client-tls"},
			Data:       map[string][]byte{"tls.crt": []byte("etcd's certificate")},
		},
		&corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "operator", Name: "cni"},
			Data:       map[string]string{"cni.yaml": "{}"},
		},
	}
}

// abridgeSecret keeps a digest of each value, which shows a change as well as pages of keys would.
func abridgeSecret(object *unstructured.Unstructured) {
	if object.GetKind() != "Secret" {
		return
	}

	data, _ := object.Object["data"].(map[string]any)
	for key, value := range data {
		data[key] = fmt.Sprintf("sha256:%.8x", sha256.Sum256(fmt.Append(nil, value)))
	}
}
