package integration_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

// site is the built program on an API server of its own, under the chart's RBAC and webhooks.
type site struct {
	*WithT
	t       *testing.T
	env     *testenv.Env
	api     client.Client
	release *testenv.Release
	program string
}

// startSite takes the content of the operator's configuration file.
func startSite(t *testing.T, configText string) *site {
	s := &site{WithT: NewWithT(t), t: t, program: buildProgram(t)}
	s.SetDefaultEventuallyTimeout(3 * time.Minute)
	s.SetDefaultEventuallyPollingInterval(300 * time.Millisecond)

	s.env = testenv.StartFor(t, testenv.Options{CRDs: []string{crdsDir}})
	s.env.Config.QPS = -1
	s.api = s.clientOf(s.env.Config)

	address := testenv.FreeAddress(t)

	var err error
	s.release, err = s.env.InstallChartWebhooks(chart, address)
	s.Expect(err).NotTo(HaveOccurred())

	// Two operators work at once, as two shards would. Only one serves the webhook.
	configFile := writeConfig(t, configText)
	s.startOperator(configFile, "--webhook-bind-address="+address)
	s.startOperator(configFile, "--enable-webhooks=false")

	s.Eventually(func() bool { return isSealing(t.Context(), s.api) }).Should(BeTrue())

	return s
}

func buildProgram(t *testing.T) string {
	program := filepath.Join(t.TempDir(), config.Operator)

	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../cmd/"+config.Operator)
	output, err := build.CombinedOutput()
	NewWithT(t).Expect(err).NotTo(HaveOccurred(), string(output))

	return program
}

func writeConfig(t *testing.T, text string) string {
	file := filepath.Join(t.TempDir(), "config.yaml")
	NewWithT(t).Expect(os.WriteFile(file, []byte(text), 0o600)).To(Succeed())

	return file
}

func (s *site) startOperator(configFile, webhookFlag string) {
	flags := []string{
		"--config=" + configFile,
		"--leader-elect=false",
		"--metrics-bind-address=0",
		"--health-probe-bind-address=0",
		webhookFlag,
	}

	testenv.Run(s.t, s.release.Account, s.program, slices.Concat(s.release.Args, flags)...)
}

func (s *site) clientOf(user *rest.Config) client.Client {
	api, err := client.New(user, client.Options{})
	s.Expect(err).NotTo(HaveOccurred())

	return api
}

// create acts as an administrator. An object without a namespace goes into the namespace default.
func (s *site) create(objects ...client.Object) {
	for _, object := range objects {
		object.SetNamespace(cmp.Or(object.GetNamespace(), "default"))
		s.Expect(s.api.Create(s.t.Context(), object)).To(Succeed())
	}
}

// newUser returns a user with one of the chart's roles in the namespace default.
func (s *site) newUser(name, role string) *rest.Config {
	s.create(testkit.FromYAML[rbacv1.RoleBinding](fmt.Sprintf(
		"{metadata: {name: %s}, subjects: [{kind: User, name: %[1]s}], roleRef: {kind: ClusterRole, name: %s-%s-%s}}",
		name, s.release.Namespace, config.Operator, role)))

	user := rest.CopyConfig(s.env.Config)
	user.Impersonate.UserName = name

	return user
}

// run runs one of the program's commands as an administrator, and returns its output.
func (s *site) run(args ...string) (string, error) {
	return s.runAs(s.env.Config, args...)
}

func (s *site) runAs(user *rest.Config, args ...string) (string, error) {
	args = append(args, "--kubeconfig", testenv.Kubeconfig(s.t, user))

	output, err := exec.CommandContext(s.t.Context(), s.program, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}

	return string(output), nil
}

// stalled returns the condition Stalled of a ClusterManager, as "Status Reason: message".
func (s *site) stalled(name string) (string, error) {
	manager := &clusterManager{}
	if err := s.api.Get(s.t.Context(), client.ObjectKey{Namespace: "default", Name: name}, manager); err != nil {
		return "", err
	}

	return testkit.Condition(manager, component.ConditionStalled), nil
}
