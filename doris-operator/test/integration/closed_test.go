package integration_test

import (
	"errors"
	"net"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	metaservicev1 "github.com/quartet-operators/quartet/doris-operator/api/metaservice/v1"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/common"
	"github.com/quartet-operators/quartet/doris-operator/internal/controller/doriscluster"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
	"github.com/quartet-operators/quartet/doris-operator/internal/doris/metaclient"
	"github.com/quartet-operators/quartet/doris-operator/internal/nodegroup"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const rootPasswordSecret = "db-dcr-root-password"

func (w world[R, S]) secretValue(name, key string) string {
	w.t.Helper()
	return string(get[corev1.Secret](w, name).Data[key])
}

func (w world[R, S]) deleteSecrets(names ...string) {
	w.t.Helper()

	for _, name := range names {
		w.Expect(w.Client.Delete(w.t.Context(), get[corev1.Secret](w, name))).To(Succeed())
	}
}

// admits logs in as any client would.
func (w world[R, S]) admits(user, password string) bool {
	w.t.Helper()

	address := net.JoinHostPort(get[corev1.Pod](w, "db-fe-0").Status.PodIP, "9030")
	survey := doris.Network{Dial: w.Model.Dial}.Survey(w.t.Context(), doris.Target{
		Endpoints: []doris.Endpoint{{Name: "db-fe-0", Address: address}},
		Accounts:  []doris.Account{{User: user, Password: password}},
	})

	w.Expect(survey.Known() || survey.Denied).To(BeTrue(), survey.Problem)

	return survey.Known()
}

func (w world[R, S]) isClosed(rootPassword string) {
	w.t.Helper()
	w.Expect(w.admits("root", rootPassword)).To(BeTrue())
	w.Expect(w.admits("root", "")).To(BeFalse())
	w.Expect(w.admits("admin", "")).To(BeFalse())
	w.Expect(w.condition(common.ConditionClosed)).To(HavePrefix("True"))
}

// withRandomPassword returns root's too. Any that the operator made up later would differ from it.
func withRandomPassword(t *testing.T) (classicWorld, string) {
	t.Parallel()

	suite := classicSuite()
	suite.Define = func(m *model, outside testkit.Outside) component.Definition[*classic, doriscluster.State] {
		return common.Define(doriscluster.Kind(), common.Options{
			GuardImage: "doris-operator:1",
			Admin:      doris.Network{Dial: m.Counted(outside).Dial},
		})
	}

	w := newWorld(t, suite)
	w.start(cluster(1, 1))

	return w, w.secretValue(rootPasswordSecret, "password")
}

func TestANewClusterIsClosedAndNodesStillJoin(t *testing.T) {
	t.Parallel()

	onEachClassicRelease(t, func(w classicWorld) {
		w.start(cluster(1, 0))
		w.isClosed(w.secretValue(rootPasswordSecret, "password"))

		w.edit(
			"{feSpec: {replicas: 2}, beSpec: {replicas: 1}, cnSpec: {image: 'be:1'}, brokerSpec: {image: 'broker:1'}}")
		w.becomesReady()
	})

	onEachDisaggregatedRelease(t, func(w disaggregatedWorld) {
		w.start(cloud())
		w.isClosed(w.secretValue("db-ddc-root-password", "password"))

		w.edit(threeFollowers)
		w.becomesReady()
	})
}

func TestAPasswordInTheManifestIsTheOneThatIsSet(t *testing.T) {
	t.Parallel()

	t.Run("for root", func(t *testing.T) {
		w := running(t, cluster(1, 1, "{authSecret: login}"), secret("login", "username", "root", "password", "chosen"))
		w.isClosed("chosen")
	})

	t.Run("for admin", func(t *testing.T) {
		w := running(t, cluster(1, 0, "{adminUser: {name: admin, password: chosen}}"))
		w.Expect(w.admits("admin", "chosen")).To(BeTrue())

		w.edit("{beSpec: {replicas: 1}}")
		w.becomesReady()
	})
}

func TestRemovingRootsSecretFromTheManifestKeepsItsPassword(t *testing.T) {
	w := running(t, cluster(1, 0, "{rootPasswordSecretRef: {name: root}}"), secret("root", "password", "chosen"))

	w.edit("{rootPasswordSecretRef: null}")
	w.becomesReady()
	w.isClosed("chosen")
	w.Expect(w.secretValue(rootPasswordSecret, "password")).To(Equal("chosen"))
}

func TestTheGeneratedPasswordOutlivesTheResourceAndCanBeChanged(t *testing.T) {
	w, password := withRandomPassword(t)
	w.Expect(len(password)).To(BeNumerically(">=", 26))

	w.deleteResource()
	w.Expect(w.Client.Delete(t.Context(), get[corev1.ConfigMap](w, "db-dcr-records"))).To(Succeed())
	w.start(cluster(1, 1))
	w.isClosed(password)

	w.put(secret(rootPasswordSecret, "password", "changed\n"))
	w.becomesReady()
	w.isClosed("changed")
}

func TestALostPasswordIsPutBackAndNeverMadeUp(t *testing.T) {
	w, password := withRandomPassword(t)
	restarts := w.restarts()

	w.deleteSecrets(rootPasswordSecret)
	w.becomesReady()
	w.Expect(w.secretValue(rootPasswordSecret, "password")).To(Equal(password))

	w.deleteSecrets(rootPasswordSecret, "db-dcr-root")
	w.stalls("RootPasswordLost", rootPasswordSecret)
	w.Expect(w.secretValue("db-dcr-auth", "password")).To(Equal(password), "the pods keep their login")

	w.put(secret(rootPasswordSecret, "password", password))
	w.becomesReady()
	w.isClosed(password)
	w.Expect(restarts()).To(BeEmpty())
}

func TestAnOlderClusterKeepsItsLoginsAndSaysThatItIsOpen(t *testing.T) {
	t.Parallel()

	w := newWorld(t, classicSuite())
	w.startAsReleased(cluster(1, 1))
	w.deleteResource()
	w.start(cluster(1, 1))

	w.Expect(w.admits("root", "") && w.admits("admin", "")).To(BeTrue())
	w.Expect(w.condition(common.ConditionClosed)).To(MatchRegexp(
		"^False RootHasNoPassword: .*rootPasswordSecretRef.*admin"))

	w.put(secret("root", "password", "chosen"))
	w.edit("{rootPasswordSecretRef: {name: root}}")
	w.becomesReady()
	w.Expect(w.condition(common.ConditionClosed)).To(HavePrefix("False AdminHasNoPassword"))

	w.exec("ALTER USER 'admin' IDENTIFIED BY 'another'")
	w.becomesReady()
	w.isClosed("chosen")
}

func TestAnAccountWithOnlyNodePrivSeesThatRootIsOpen(t *testing.T) {
	t.Parallel()

	w := newWorld(t, classicSuite())
	w.startAsReleased(cluster(1, 1, "{adminUser: {name: ops, password: secret}}"))
	w.Expect(w.condition(common.ConditionClosed)).To(HavePrefix("False RootHasNoPassword"))

	w.exec("SET PASSWORD = PASSWORD('unknown')")
	w.becomesReady()
	w.Expect(w.condition(common.ConditionClosed)).To(HavePrefix("Unknown AccountsHidden"))
}

func (w world[R, S]) takesToken(pod, token string) bool {
	w.t.Helper()

	endpoint := net.JoinHostPort(get[corev1.Pod](w, pod).Status.PodIP, "5000")
	_, err := metaclient.Client{Endpoint: endpoint, Token: token, Dial: w.Model.Dial}.GetInstance(w.t.Context(), "any")
	refusal, refused := errors.AsType[doris.Refusal](err)
	if refused && strings.Contains(string(refusal), "token") {
		return false
	}

	w.Expect(err).NotTo(HaveOccurred())

	return true
}

// letsIn applies a NetworkPolicy to a caller with those labels in that namespace.
func (w world[R, S]) letsIn(policy *networkingv1.NetworkPolicy, namespace string, caller map[string]string) bool {
	for _, peer := range policy.Spec.Ingress[0].From {
		inNamespace := namespace == policy.Namespace
		if peer.NamespaceSelector != nil {
			inNamespace = w.selects(peer.NamespaceSelector, map[string]string{corev1.LabelMetadataName: namespace})
		}

		if inNamespace && w.selects(peer.PodSelector, caller) {
			return true
		}
	}

	return false
}

func (w world[R, S]) selects(selector *metav1.LabelSelector, given map[string]string) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	w.Expect(err).NotTo(HaveOccurred())

	return parsed.Matches(labels.Set(given))
}

func TestANewMetaServiceIsClosed(t *testing.T) {
	t.Parallel()

	for name, test := range map[string]struct{ conf, token string }{
		"with the image's conf":   {"", generated()},
		"with a copy of that one": {"log_level = warn\nhttp_token = " + nodegroup.DefaultToken, generated()},
		"with a token of its own": {"http_token = chosen", "chosen"},
	} {
		t.Run(name, func(t *testing.T) {
			resource := cloud("{computeGroups: [{uniqueId: a, image: 'be:1'}]}")
			if test.conf != "" {
				editing[*disaggregatedCluster]("{metaService: {configMaps: [{name: ms}]}}")(resource)
			}

			w := runningDisaggregated(t, resource, configMap("ms", "doris_cloud.conf", test.conf))
			w.Expect(w.takesToken("db-ms-0", nodegroup.DefaultToken)).To(BeFalse())
			w.Expect(w.takesToken("db-ms-0", test.token)).To(BeTrue())

			policy := get[networkingv1.NetworkPolicy](w, "db-ddc-ms")
			frontend := get[corev1.Pod](w, "db-fe-0").Labels
			w.Expect(w.selects(&policy.Spec.PodSelector, get[corev1.Pod](w, "db-ms-0").Labels)).To(BeTrue())
			w.Expect(w.selects(&policy.Spec.PodSelector, frontend)).To(BeFalse())
			w.Expect(w.letsIn(policy, w.Namespace, frontend)).To(BeTrue())
			w.Expect(w.letsIn(policy, w.Namespace, get[corev1.Pod](w, "db-a-0").Labels)).To(BeTrue())
			w.Expect(w.letsIn(policy, w.Namespace, nil)).To(BeFalse())
			w.Expect(w.letsIn(policy, "other", frontend)).To(BeFalse())
		})
	}
}

func TestASharedMetaServiceAdmitsOnlyTheClustersThatItAllows(t *testing.T) {
	w := runningDisaggregated(t, registered(), registeredObjects()...)
	w.Expect(w.takesToken("meta-metaservice-0", nodegroup.DefaultToken)).To(BeFalse())

	frontend := get[corev1.Pod](w, "db-fe-0").Labels
	policy := get[networkingv1.NetworkPolicy](w, "meta-ddm-ms")
	w.Expect(w.letsIn(policy, w.Namespace, frontend)).To(BeTrue())
	w.Expect(w.letsIn(policy, "operators", map[string]string{"app.kubernetes.io/name": "doris-operator"})).To(BeTrue())
	w.Expect(w.letsIn(policy, "team", frontend)).To(BeFalse())

	shared := get[metaService](w, "meta")
	metav1.SetMetaDataAnnotation(&shared.ObjectMeta, metaservicev1.AllowedNamespacesAnnotation, "Not_A_Name, team\n")
	w.put(shared)
	w.becomesReady()

	policy = get[networkingv1.NetworkPolicy](w, "meta-ddm-ms")
	w.Expect(w.letsIn(policy, "team", frontend)).To(BeTrue())
	w.Expect(w.letsIn(policy, "team", nil)).To(BeFalse())
}

func TestAnOlderMetaServiceStaysOpenUntilItIsToldOtherwise(t *testing.T) {
	t.Parallel()

	w := newWorld(t, disaggregatedSuite())
	w.startAsReleased(cloud())
	w.Expect(w.takesToken("db-ms-0", nodegroup.DefaultToken)).To(BeTrue())
	w.Expect(w.condition(common.ConditionClosed)).To(MatchRegexp(
		"^False .*http_token.*spec.metaService.networkPolicy"))

	var policies networkingv1.NetworkPolicyList
	w.Expect(w.Client.List(t.Context(), &policies, client.InNamespace(w.Namespace))).To(Succeed())
	w.Expect(policies.Items).To(BeEmpty())

	w.put(configMap("ms", "doris_cloud.conf", "http_token = chosen"))
	w.edit("{metaService: {networkPolicy: {}, configMaps: [{name: ms}]}}")
	w.becomesReady()
	w.Expect(w.takesToken("db-ms-0", nodegroup.DefaultToken)).To(BeFalse())
	w.Expect(get[networkingv1.NetworkPolicy](w, "db-ddc-ms").Spec.Ingress).To(HaveLen(1))
	w.Expect(w.condition(common.ConditionClosed)).NotTo(ContainSubstring("meta"))
}
