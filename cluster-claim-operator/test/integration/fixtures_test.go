package integration_test

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	policyv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/policy/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/shared/pki"
	"github.com/quartet-operators/quartet/shared/testkit"
)

type (
	clusterClaim   = claimv1.ClusterClaim
	updateClaim    = claimv1.ClusterUpdateClaim
	clusterManager = clusterv1.ClusterManager
	claimPolicy    = policyv1.ClusterClaimPolicy
)

// Texts for claimOf and managerOf.
const (
	asHosted  = "{spec: {provider: Hosted, workerNum: 0}}"
	onVSphere = "spec: " + vSphereSpec

	vSphereSpec     = "{provider: vSphere, " + vSphereSettings + "}"
	vSphereSettings = "providerVsphereSpec: {vcenterIp: vcenter.test, vcenterTemplate: image, " +
		"vcenterThumbprint: abababababababababababababababababababab, vcenterKcpIp: 192.0.2.9}"
)

// claimOf returns the claim "new-shop" for the cluster "shop" on AWS, with each text merged into it.
func claimOf(texts ...string) *clusterClaim {
	const base = `
metadata: {name: new-shop}
spec: {clusterName: shop, provider: AWS, version: v1.33.0, masterNum: 1, workerNum: 1}
`

	return testkit.FromYAML[clusterClaim](append([]string{base}, texts...)...)
}

// updateOf returns an update claim for the cluster "shop".
func updateOf(name, spec string) *updateClaim {
	return testkit.FromYAML[updateClaim]("{metadata: {name: "+name+"}, spec: {clusterName: shop}}", "spec: "+spec)
}

// managerOf returns the ClusterManager "shop" on AWS with an administrator's override, with each text merged into it.
func managerOf(texts ...string) *clusterManager {
	const base = `
metadata: {name: shop, annotations: {` + clusterv1.OverrideAnnotation + `: 'true'}}
spec: {provider: AWS, version: v1.33.0, masterNum: 1, workerNum: 1}
`

	return testkit.FromYAML[clusterManager](append([]string{base}, texts...)...)
}

func policyOf(name, spec string) *claimPolicy {
	return testkit.FromYAML[claimPolicy]("{metadata: {name: " + name + "}, spec: " + spec + "}")
}

// selfApprovalPolicy is for tests that act as one user, who has to approve their own claims.
func selfApprovalPolicy() client.Object {
	return policyOf("by-hand", "{allowSelfApproval: true, quota: {clusters: 1}}")
}

func autoApprovalPolicy() client.Object {
	return policyOf("at-once", "{autoApprove: {}}")
}

// settingAnnotation returns a patch that sets an annotation to "true".
func settingAnnotation(name string) string {
	return "{metadata: {annotations: {" + name + ": 'true'}}}"
}

func mergePatch(text string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(text))
}

// withPrerequisites returns the administrator's vCenter login and add-on, followed by the objects.
func withPrerequisites(objects ...client.Object) []client.Object {
	return append([]client.Object{vCenterLogin(), emptyCNI(settings.Namespace)}, objects...)
}

// vCenterLogin has Windows line ends, and a password with characters that need quoting.
func vCenterLogin() *corev1.Secret {
	const credentials = "username: 'ops@vsphere.local'\r\npassword: \"it's: a \\\"long\\\"\\npassword\"\r\n"

	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: "capv-system", Name: "capv-manager-bootstrap-credentials"},
		Data:       map[string][]byte{"credentials.yaml": []byte(credentials)},
	}
}

func emptyCNI(operatorNamespace string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: "cni"},
		Data:       map[string]string{"cni.yaml": "{}"},
	}
}

// kubeconfigSecret returns the Secret in which Cluster API would store the kubeconfig of the cluster "shop".
func kubeconfigSecret(server *rest.Config) *corev1.Secret {
	login := pki.Pair{Cert: server.CertData, Key: server.KeyData}

	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: "shop-kubeconfig"},
		Data:       map[string][]byte{"value": access.Kubeconfig("shop", server.Host, server.CAData, login)},
	}
}

func namespaceNamed(name string) *corev1.Namespace {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}
