package client_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testkit"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/platform"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/client/webhook"
)

var workloadNames = []string{
	"csi-rbdplugin",
	"csi-cephfsplugin",
	"csi-rbdplugin-provisioner",
	"csi-cephfsplugin-provisioner",
}

// variablePattern matches $(NAME) in a container's arguments.
var variablePattern = regexp.MustCompile(`\$\((\w+)\)`)

func TestTheAPIServerAdmitsTheDriversPodsAndEveryVariableIsDefined(t *testing.T) {
	w := newConnectedWorld(t)

	for _, name := range workloadNames {
		pod := &corev1.Pod{ObjectMeta: w.objectMeta(name), Spec: w.podSpec(name)}

		account := pod.Spec.ServiceAccountName
		w.Expect(w.Read(account, &corev1.ServiceAccount{})).To(BeTrue(), "the chart ships %s", account)
		w.Expect(w.Client.Create(w.ctx, pod, client.DryRunAll)).To(Succeed())

		for _, container := range pod.Spec.Containers {
			args := strings.Join(container.Args, " ")

			for _, match := range variablePattern.FindAllStringSubmatch(args, -1) {
				w.Expect(container.Env).To(ContainElement(HaveField("Name", match[1])), container.Name)
			}
		}
	}
}

func TestNoDriverOrOperatorMayReadOtherNamespacesSecrets(t *testing.T) {
	const everySecret = ""

	w := newConnectedWorld(t)

	for _, name := range workloadNames {
		account := w.podSpec(name).ServiceAccountName
		isProvisioner := strings.HasSuffix(name, "provisioner")

		w.Expect(w.mayReadSecret(account, "default", everySecret)).To(BeFalse(), name)
		w.Expect(w.mayReadSecret(account, w.Namespace, everySecret)).To(Equal(isProvisioner), name)
	}

	operatorAccount := w.Namespace + "-storage-client-operator"
	w.Expect(w.mayReadSecret(operatorAccount, "default", everySecret)).To(BeFalse())
	w.Expect(w.mayReadSecret(operatorAccount, w.Namespace, everySecret)).To(BeTrue())
}

func TestTheConfigMapSetsTheDriversAndAMistakeChangesNothing(t *testing.T) {
	w := newConnectedWorld(t)

	t.Log("valid settings, as an editor on Windows would save them")
	stalled := w.configure(map[string]string{
		"drivers.yaml":       "kubeletDir: /k/\r\nfenceLostNodes: true",
		"OCS_METRICS_LABELS": "\ufeff# ours\r\n team : \"storage\"\r\n",
	})
	w.Expect(stalled).To(HavePrefix("False"))

	rule := platform.PrometheusRule.New()
	w.Read("prometheus-pvc-rules", rule)
	w.Expect(rule.GetLabels()).To(HaveKeyWithValue("team", "storage"))

	validPod := w.podSpec("csi-rbdplugin")
	w.Expect(validPod.Containers[0].Args).To(ContainElements(
		"--stagingpath=/k/plugins/kubernetes.io/csi/",
		"--enable-fencing=true",
	))

	t.Log("each mistake is reported")
	mistakes := []struct {
		key         string
		value       string
		wantMessage string
	}{
		{key: "OCS_METRICS_LABELS", value: "no colon", wantMessage: "line 1 of OCS_METRICS_LABELS"},
		{key: "DEPLOY_CSI", value: "maybe", wantMessage: "DEPLOY_CSI"},
		{key: "drivers.yaml", value: "kubeletDirectory: /k", wantMessage: "kubeletDirectory"},
		{key: "drivers.yaml", value: "kubeletDir: relative", wantMessage: "spec.kubeletDir"},
		{
			key:         "drivers.yaml",
			value:       `nodePlugins: {resources: {limits: {cpu: "1e-999999999"}}}`,
			wantMessage: "nodePlugins has a request or limit",
		},
		{
			key:         "drivers.yaml",
			value:       "nodePlugins: {containerResources: {plugin: {}}}",
			wantMessage: "the containers are csi-rbdplugin",
		},
	}

	for _, mistake := range mistakes {
		stalled := w.configure(map[string]string{mistake.key: mistake.value})

		w.Expect(stalled).To(And(HavePrefix("True InvalidConfiguration"), ContainSubstring(mistake.wantMessage)))
		w.Expect(w.podSpec("csi-rbdplugin")).To(Equal(validPod))
	}

	t.Log("external drivers still get the config file")
	w.Expect(w.configure(map[string]string{"DEPLOY_CSI": "False\n"})).To(HavePrefix("False"))
	w.Expect(w.Read("csi-rbdplugin", &appsv1.DaemonSet{})).To(BeFalse())
	w.Expect(w.csiConfig()).To(HaveLen(2))
}

func TestTheDriversStayWhileClaimsExist(t *testing.T) {
	w := newConnectedWorld(t)

	w.deleteAndSettle(w.driverSet())

	stalled := testkit.Condition(w.driverSet(), component.ConditionStalled)
	w.Expect(stalled).To(ContainSubstring("StorageClaim a-ceph-rbd"))
	w.Expect(w.podSpec("csi-rbdplugin").Containers).NotTo(BeEmpty())
}

func TestTheSubscriptionFollowsTheProviderAndNobodyElse(t *testing.T) {
	subscription := platform.Subscription.New()
	subscription.SetName("ours")
	subscription.Object["spec"] = foreignkind.Fields{"name": "ocs-client-operator", "channel": "stable-4.17"}

	w := newConnectedWorld(t, subscription)

	w.Read("ours", subscription)
	w.Expect(foreignkind.Text(subscription, "spec", "channel")).To(Equal("stable-4.18"))
	w.Expect(subscription.GetLabels()).To(HaveKey("managed-by"))

	mayMoveTo := func(channel string) bool {
		var request admission.Request
		request.Namespace = w.Namespace
		request.OldObject.Raw = []byte(`{"spec": {"channel": "old"}}`)
		request.Object.Raw = fmt.Appendf(nil, `{"spec": {"channel": %q}}`, channel)

		validator := &webhook.Subscription{Live: w.Client, Namespace: w.Namespace}

		return validator.Handle(w.ctx, request).Allowed
	}

	w.Expect(mayMoveTo("stable-4.18")).To(BeTrue())
	w.Expect(mayMoveTo("stable-4.19")).To(BeFalse())
}
