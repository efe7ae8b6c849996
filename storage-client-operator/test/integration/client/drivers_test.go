package client_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admission/v1"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/controller/driverset"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
)

func (w world) pods(name string) corev1.PodSpec {
	deployment := &appsv1.Deployment{}
	daemons := &appsv1.DaemonSet{}

	if w.Read(name, deployment) {
		return deployment.Spec.Template.Spec
	}

	w.Expect(w.Read(name, daemons)).To(BeTrue(), name)

	return daemons.Spec.Template.Spec
}

var workloads = []string{"csi-rbdplugin", "csi-cephfsplugin", "csi-rbdplugin-provisioner", "csi-cephfsplugin-provisioner"}

func TestTheAPIServerAdmitsTheDriversPodsAndEveryVariableIsDefined(t *testing.T) {
	w := connected(t)
	for _, name := range workloads {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: w.Namespace, Name: name}, Spec: w.pods(name)}
		w.Expect(w.Read(pod.Spec.ServiceAccountName, &corev1.ServiceAccount{})).To(BeTrue(), "the chart ships %s", pod.Spec.ServiceAccountName)
		w.Expect(w.Client.Create(w.ctx, pod, client.DryRunAll)).To(Succeed())

		for _, container := range pod.Spec.Containers {
			for _, used := range regexp.MustCompile(`\$\((\w+)\)`).FindAllStringSubmatch(strings.Join(container.Args, " "), -1) {
				w.Expect(container.Env).To(ContainElement(HaveField("Name", used[1])), container.Name)
			}
		}
	}
}

// mayRead asks the API server whether an account may read a Secret. Without a name, that is any Secret.
func (w world) mayRead(account, namespace, secret string) bool {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: "system:serviceaccount:" + w.Namespace + ":" + account,
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace,
			Verb:      "get",
			Resource:  "secrets",
			Name:      secret,
		},
	}}

	w.Must(w.Client.Create(w.ctx, review))

	return review.Status.Allowed
}

func TestNoDriverOrOperatorMayReadOtherNamespacesSecrets(t *testing.T) {
	w := connected(t)
	may := func(account, namespace string) bool { return w.mayRead(account, namespace, "") }
	for _, name := range workloads {
		account := w.pods(name).ServiceAccountName
		w.Expect(may(account, "default")).To(BeFalse(), name)
		w.Expect(may(account, w.Namespace)).To(Equal(strings.HasSuffix(name, "provisioner")), name)
	}

	own := w.Namespace + "-storage-client-operator"
	w.Expect([]bool{may(own, "default"), may(own, w.Namespace)}).To(HaveExactElements(false, true))
}

// configure gives the ConfigMap that data, and returns the DriverSet's Stalled condition.
func (w world) configure(data map[string]string) string {
	w.Put(&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: driverset.Name}, Data: data})
	operator, err := client.New(release.Account, client.Options{})
	w.Must(err)
	reconciler := &driverset.OperatorConfigMapReconciler{Client: operator, Live: operator, OperatorNamespace: w.Namespace}
	w.Expect(reconciler.Reconcile(w.ctx, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: w.Namespace, Name: driverset.Name}})).To(BeZero())
	set := &driverSet{}
	w.Read(driverset.Name, set)
	w.Put(set)
	w.Must(w.Settle())
	w.Read(driverset.Name, set)

	return testkit.Condition(set, component.ConditionStalled)
}

func TestTheConfigMapSetsTheDriversAndAMistakeChangesNothing(t *testing.T) {
	w := connected(t)
	rule := platform.PrometheusRule.New()

	w.Expect(w.configure(map[string]string{
		"drivers.yaml":       "kubeletDir: /k/\r\nfenceLostNodes: true",
		"OCS_METRICS_LABELS": "\ufeff# ours\r\n team : \"storage\"\r\n",
	})).To(HavePrefix("False"))

	w.Read("prometheus-pvc-rules", rule)
	w.Expect(rule.GetLabels()).To(HaveKeyWithValue("team", "storage"))
	good := w.pods("csi-rbdplugin")
	w.Expect(good.Containers[0].Args).To(ContainElements(
		"--stagingpath=/k/plugins/kubernetes.io/csi/", "--enable-fencing=true"))

	for words, data := range map[string]map[string]string{
		"line 1 of OCS_METRICS_LABELS":       {"OCS_METRICS_LABELS": "no colon"},
		"DEPLOY_CSI":                         {"DEPLOY_CSI": "maybe"},
		"kubeletDirectory":                   {"drivers.yaml": "kubeletDirectory: /k"},
		"spec.kubeletDir":                    {"drivers.yaml": "kubeletDir: relative"},
		"nodePlugins has a request or limit": {"drivers.yaml": `nodePlugins: {resources: {limits: {cpu: "1e-999999999"}}}`},
		"the containers are csi-rbdplugin":   {"drivers.yaml": "nodePlugins: {containerResources: {plugin: {}}}"},
	} {
		w.Expect(w.configure(data)).To(And(HavePrefix("True InvalidConfiguration"), ContainSubstring(words)))
		w.Expect(w.pods("csi-rbdplugin")).To(Equal(good))
	}

	w.Expect(w.configure(map[string]string{"DEPLOY_CSI": "False\n"})).To(HavePrefix("False"))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeFalse())
	w.Expect(w.config()).To(HaveLen(2))
}

func TestTheDriversStayWhileClaimsExist(t *testing.T) {
	w := connected(t)
	set := &driverSet{}
	w.Read(driverset.Name, set)
	w.remove(set)
	w.Read(driverset.Name, set)
	w.Expect(testkit.Condition(set, component.ConditionStalled)).To(ContainSubstring("StorageClaim a-ceph-rbd"))
	w.Expect(w.pods("csi-rbdplugin").Containers).NotTo(BeEmpty())
}

func TestTheSubscriptionFollowsTheProviderAndNobodyElse(t *testing.T) {
	subscription := platform.Subscription.New()
	subscription.SetName("ours")
	subscription.Object["spec"] = foreignkind.Fields{"name": "ocs-client-operator", "channel": "stable-4.17"}
	w := connected(t, subscription)
	w.Read("ours", subscription)
	w.Expect(foreignkind.Text(subscription, "spec", "channel")).To(Equal("stable-4.18"))
	w.Expect(subscription.GetLabels()).To(HaveKey("managed-by"))

	for channel, allowed := range map[string]bool{"stable-4.18": true, "stable-4.19": false} {
		request := admissionv1.AdmissionRequest{Namespace: w.Namespace}
		request.OldObject.Raw, request.Object.Raw = []byte(`{"spec": {"channel": "old"}}`), fmt.Appendf(nil, `{"spec": {"channel": %q}}`, channel)
		w.Expect(driverset.SubscriptionWebhook(w.Client, w.Namespace).Handle(w.ctx, admission.Request{AdmissionRequest: request}).Allowed).To(Equal(allowed))
	}
}
