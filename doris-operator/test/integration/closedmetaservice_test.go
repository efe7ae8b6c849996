package integration_test

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
)

// acceptsToken calls the meta service in a pod.
func (w world[R, S]) acceptsToken(podName, token string) bool {
	w.t.Helper()

	metaClient := metaclient.Client{
		Endpoint: net.JoinHostPort(w.pod(podName).Status.PodIP, fmt.Sprint(metaServicePort)),
		Token:    token,
		Dial:     w.Model.Dial,
	}

	_, err := metaClient.GetInstance(w.t.Context(), "any")

	refusal, isRefusal := errors.AsType[doris.Refusal](err)
	if isRefusal && strings.Contains(string(refusal), "token") {
		return false
	}

	w.Expect(err).NotTo(HaveOccurred())

	return true
}

func (w world[R, S]) networkPolicy(name string) *networkingv1.NetworkPolicy {
	w.t.Helper()

	policy := &networkingv1.NetworkPolicy{}
	w.get(name, policy)

	return policy
}

// policyAdmits reports whether a NetworkPolicy lets in a pod with the given namespace and labels.
func (w world[R, S]) policyAdmits(policy *networkingv1.NetworkPolicy, namespace string, podLabels labels.Set) bool {
	w.t.Helper()

	for _, peer := range policy.Spec.Ingress[0].From {
		// A peer with no namespace selector stands for the policy's own namespace.
		matchesNamespace := namespace == policy.Namespace
		if peer.NamespaceSelector != nil {
			matchesNamespace = w.selects(peer.NamespaceSelector, labels.Set{corev1.LabelMetadataName: namespace})
		}

		if matchesNamespace && w.selects(peer.PodSelector, podLabels) {
			return true
		}
	}

	return false
}

func (w world[R, S]) selects(selector *metav1.LabelSelector, objectLabels labels.Set) bool {
	w.t.Helper()

	parsed, err := metav1.LabelSelectorAsSelector(selector)
	w.Expect(err).NotTo(HaveOccurred())

	return parsed.Matches(objectLabels)
}

func TestANewMetaServiceIsClosed(t *testing.T) {
	t.Parallel()

	tests := map[string]struct {
		// conf is not mounted if it is empty.
		conf      string
		wantToken string
	}{
		"with the image's conf":   {wantToken: generatedSecret},
		"with a copy of that one": {conf: "log_level = warn\nhttp_token = " + defaultToken, wantToken: generatedSecret},
		"with a token of its own": {conf: "http_token = chosen", wantToken: "chosen"},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			t.Parallel()

			resource := newCloudCluster("{computeGroups: [{uniqueId: a, image: 'be:1'}]}")
			if test.conf != "" {
				mergeSpecs(resource, "{metaService: {configMaps: [{name: ms}]}}")
			}

			w := startDisaggregated(t, resource, configMap("ms", data{"doris_cloud.conf": test.conf}))

			w.Expect(w.acceptsToken("db-ms-0", defaultToken)).To(BeFalse())
			w.Expect(w.acceptsToken("db-ms-0", test.wantToken)).To(BeTrue())

			policy := w.networkPolicy("db-ddc-ms")
			metaServiceLabels := w.pod("db-ms-0").Labels
			frontendLabels := w.pod("db-fe-0").Labels
			computeLabels := w.pod("db-a-0").Labels

			w.Expect(w.selects(&policy.Spec.PodSelector, metaServiceLabels)).To(BeTrue())
			w.Expect(w.selects(&policy.Spec.PodSelector, frontendLabels)).To(BeFalse())

			w.Expect(w.policyAdmits(policy, w.Namespace, frontendLabels)).To(BeTrue())
			w.Expect(w.policyAdmits(policy, w.Namespace, computeLabels)).To(BeTrue())
			w.Expect(w.policyAdmits(policy, w.Namespace, nil)).To(BeFalse())
			w.Expect(w.policyAdmits(policy, "other", frontendLabels)).To(BeFalse())
		})
	}
}

func TestASharedMetaServiceAdmitsOnlyTheClustersThatItAllows(t *testing.T) {
	t.Parallel()

	w := startDisaggregated(t, newRegisteredCluster(), registeredObjects()...)
	w.Expect(w.acceptsToken("meta-metaservice-0", defaultToken)).To(BeFalse())

	frontendLabels := w.pod("db-fe-0").Labels
	operatorLabels := labels.Set{"app.kubernetes.io/name": "doris-operator"}

	policy := w.networkPolicy("meta-ddm-ms")
	w.Expect(w.policyAdmits(policy, w.Namespace, frontendLabels)).To(BeTrue())
	w.Expect(w.policyAdmits(policy, "operators", operatorLabels)).To(BeTrue())
	w.Expect(w.policyAdmits(policy, "team", frontendLabels)).To(BeFalse())

	shared := &metaService{}
	w.get("meta", shared)
	metav1.SetMetaDataAnnotation(&shared.ObjectMeta, allowedNamespacesAnnotation, "Not_A_Name, team\n")
	w.apply(shared)
	w.expectReady()

	policy = w.networkPolicy("meta-ddm-ms")
	w.Expect(w.policyAdmits(policy, "team", frontendLabels)).To(BeTrue())
	w.Expect(w.policyAdmits(policy, "team", nil)).To(BeFalse())
}

func TestAnOlderMetaServiceStaysOpenUntilItsSpecClosesIt(t *testing.T) {
	t.Parallel()

	w := newWorld(t, newDisaggregatedSuite())
	w.startAsFirstRelease(newCloudCluster())

	w.Expect(w.acceptsToken("db-ms-0", defaultToken)).To(BeTrue())
	w.Expect(w.condition(conditionClosed)).To(MatchRegexp("^False .*http_token.*spec.metaService.networkPolicy"))

	var policies networkingv1.NetworkPolicyList
	w.Expect(w.Client.List(t.Context(), &policies, client.InNamespace(w.Namespace))).To(Succeed())
	w.Expect(policies.Items).To(BeEmpty())

	w.apply(configMap("ms", data{"doris_cloud.conf": "http_token = chosen"}))
	w.edit("{metaService: {networkPolicy: {}, configMaps: [{name: ms}]}}")
	w.expectReady()

	w.Expect(w.acceptsToken("db-ms-0", defaultToken)).To(BeFalse())
	w.Expect(w.networkPolicy("db-ddc-ms").Spec.Ingress).To(HaveLen(1))
	w.Expect(w.condition(conditionClosed)).NotTo(ContainSubstring("meta"))
}
