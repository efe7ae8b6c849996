package integration_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// site is the real program on an API server of its own, under the chart's RBAC and webhooks.
type site struct {
	*WithT
	t       *testing.T
	env     *testenv.Env
	api     client.Client
	release *testenv.Release
	program string
}

func startSite(t *testing.T, text string) *site {
	s := &site{WithT: NewWithT(t), t: t, program: filepath.Join(t.TempDir(), config.Operator)}
	s.SetDefaultEventuallyTimeout(3 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", s.program, "../../cmd/"+config.Operator).CombinedOutput()
	s.Expect(err).NotTo(HaveOccurred(), string(output))
	s.env = testenv.StartFor(t, testenv.Options{CRDs: []string{"../../api/crds"}})
	s.env.Config.QPS = -1
	address := testenv.FreeAddress(t)
	file := filepath.Join(t.TempDir(), "config.yaml")
	s.release, err = s.env.InstallChartWebhooks(chart, address)
	s.Expect(errors.Join(err, os.WriteFile(file, []byte(text), 0o600))).To(Succeed())
	s.api, err = client.New(s.env.Config, client.Options{})
	s.Expect(err).NotTo(HaveOccurred())

	// Two operators work at once, as two shards would.
	common := append(slices.Clone(s.release.Args), "--config="+file, "--leader-elect=false", "--metrics-bind-address=0", "--health-probe-bind-address=0")
	testenv.Run(t, s.release.Account, s.program, append(common, "--webhook-bind-address="+address)...)
	testenv.Run(t, s.release.Account, s.program, append(common, "--enable-webhooks=false")...)
	s.Eventually(func() bool { return isSealing(t.Context(), s.api) }).Should(BeTrue())

	return s
}

func (s *site) create(objects ...client.Object) {
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), "default"))
		s.Expect(s.api.Create(s.t.Context(), object)).To(Succeed())
	}
}

func (s *site) run(args ...string) (string, error) {
	return s.runAs(s.env.Config, args...)
}

// member returns a user with one of the chart's roles in the namespace default.
func (s *site) member(name, role string) *rest.Config {
	s.create(testkit.FromYAML[rbacv1.RoleBinding](fmt.Sprintf(
		"{metadata: {name: %s}, subjects: [{kind: User, name: %[1]s}], roleRef: {kind: ClusterRole, name: %s-%s-%s}}",
		name, s.release.Namespace, config.Operator, role)))

	user := rest.CopyConfig(s.env.Config)
	user.Impersonate.UserName = name

	return user
}

func (s *site) runAs(user *rest.Config, args ...string) (string, error) {
	output, err := exec.CommandContext(s.t.Context(), s.program, append(args, "--kubeconfig", testenv.Kubeconfig(s.t, user))...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}

	return string(output), nil
}

func (s *site) stalled(name string) func() (string, error) {
	return func() (string, error) {
		m := &clusterManager{}
		err := s.api.Get(s.t.Context(), client.ObjectKey{Namespace: "default", Name: name}, m)

		return testkit.Condition(m, component.ConditionStalled), err
	}
}

func TestFiftyRacingClaimsNeverExceedAQuota(t *testing.T) {
	const room = 7
	s := startSite(t, "")
	s.create(policyOf("race", fmt.Sprintf("{autoApprove: {}, quota: {clusters: %d}}", room)))

	var group sync.WaitGroup
	for i := range 50 {
		group.Go(func() { s.create(claimOf(fmt.Sprintf("{metadata: {name: c%d}, spec: {clusterName: c%[1]d}}", i))) })
	}

	group.Wait()
	var managers clusterv1.ClusterManagerList
	count := func(g Gomega) {
		var all claimv1.ClusterClaimList
		g.Expect(errors.Join(s.api.List(t.Context(), &all), s.api.List(t.Context(), &managers))).To(Succeed())
		s.Expect(len(managers.Items)).To(BeNumerically("<=", room))

		reasons := map[string]int{}
		for i := range all.Items {
			reason, _, _ := strings.Cut(testkit.Condition(&all.Items[i], component.ConditionStalled), ":")
			reasons[reason]++
		}

		// Those that have got a cluster stall with it, since there is no Cluster API here.
		g.Expect(reasons).To(Equal(map[string]int{"True ClusterNotReady": room, "True QuotaExceeded": 50 - room}))
	}

	s.Eventually(count).Should(Succeed())
	s.Expect(managers.Items).To(HaveLen(room))
	s.Eventually(s.stalled(managers.Items[0].Name)).Should(HavePrefix("True ClusterAPIMissing"))
}

func TestTheCommandsShowAndDecide(t *testing.T) {
	s := startSite(t, "")
	s.create(claimOf(asHosted))
	s.Expect(s.run("approve", "wish")).Error().To(MatchError(ContainSubstring("somebody else has to approve")))
	s.Expect(s.run("reject", "wish", "--reason", "too early")).To(ContainSubstring(
		"creates the Hosted cluster shop: Kubernetes v1.33.0"))
	s.Eventually(func() (string, error) { return s.run("status", "wish") }).Should(ContainSubstring("has rejected the claim"))
	s.create(byHand())
	s.Expect(s.run("approve", "cc/wish", "--reason", "for the launch")).To(ContainSubstring("wish is approved"))
	s.Eventually(s.stalled("shop")).Should(HavePrefix("True EtcdDruidMissing"))

	for _, role := range []string{"requester", "approver"} {
		user := s.member(role, role)
		s.Eventually(func() (string, error) { return s.runAs(user, "status", "shop") }).Should(ContainSubstring("for the launch"))
		s.Expect(s.clientOf(user).Get(t.Context(), client.ObjectKey{Name: "by-hand"}, &claimPolicy{})).To(Succeed())
	}

	examples, err := filepath.Glob("../../examples/*.yaml")
	s.Expect(examples, err).NotTo(BeEmpty())

	if reference := os.Getenv("QUARTET_REFERENCE"); reference != "" {
		examples = append(examples, filepath.Join(reference,
			"compat/examples/cluster-claim-operator/clusterupdateclaim.yaml"))
	}

	for _, example := range examples {
		s.Expect(s.run("render", "-f", example)).NotTo(ContainSubstring("unsupported"), example)
	}

	s.Expect(s.run("plan", "-f", "../../examples/claim.yaml")).To(ContainSubstring("creates the Hosted cluster sandbox"))
}
