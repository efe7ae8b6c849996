package integration_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testenv"
	"github.com/quartet-operators/quartet/shared/testkit"
)

const awsProvider = "sigs.k8s.io/cluster-api-provider-aws/v2@v2.13.0"

func (s *site) moduleDir(module string) string {
	var found struct{ Dir string }
	command := exec.CommandContext(s.t.Context(), "go", "mod", "download", "-json", module)
	command.Dir = s.t.TempDir()
	command.Env = append(os.Environ(), "GOWORK=off")
	output, err := command.Output()
	s.Expect(errors.Join(err, json.Unmarshal(output, &found))).To(Succeed())

	return found.Dir
}

// installCRDs adds the label by which Cluster API finds a provider's version, which its release adds.
func (s *site) installCRDs(contract, versions string, patterns ...string) {
	var options envtest.CRDInstallOptions
	for _, pattern := range patterns {
		files, err := filepath.Glob(pattern)
		s.Expect(files, err).NotTo(BeEmpty(), pattern)

		for _, file := range files {
			text, err := os.ReadFile(file)
			crd := &apiextensionsv1.CustomResourceDefinition{}
			s.Expect(errors.Join(err, yaml.Unmarshal(text, crd))).To(Succeed())
			crd.Labels = map[string]string{"cluster.x-k8s.io/" + contract: versions}
			options.CRDs = append(options.CRDs, crd)
		}
	}

	options.MaxTime = 2 * time.Minute
	s.Expect(envtest.InstallCRDs(s.env.Config, options)).Error().NotTo(HaveOccurred())
}

// startClusterAPI runs its three real managers, with their webhooks.
func (s *site) startClusterAPI() {
	core := s.moduleDir("sigs.k8s.io/cluster-api@v1.14.2")
	s.installCRDs("v1beta2", "v1beta2", core+"/core/config/crd/bases/*.yaml", core+"/*/kubeadm/config/crd/bases/*.yaml", filepath.Join(testenv.Reference(s.t), "compat/foreign-crds/vsphere*.json"))
	aws := s.moduleDir(awsProvider) + "/config/crd/bases/infrastructure.cluster.x-k8s.io_aws"
	s.installCRDs("v1beta1", "v1beta1_v1beta2", aws+"clusters.yaml", aws+"machines.yaml", aws+"machinetemplates.yaml")

	for name, dir := range map[string]string{
		"core":         "core",
		"bootstrap":    "bootstrap/kubeadm",
		"controlplane": "controlplane/kubeadm",
	} {
		hooks := &envtest.WebhookInstallOptions{Paths: []string{filepath.Join(core, dir, "config/webhook/manifests.yaml")}}
		s.Expect(hooks.PrepWithoutInstalling()).To(Succeed())
		s.t.Cleanup(func() { _ = hooks.Cleanup() })
		hooks.MutatingWebhooks[0].Name, hooks.ValidatingWebhooks[0].Name = name, name

		// With no real node, the checks before a worker is made would never pass.
		testenv.Run(s.t, s.env.Config, testenv.Program(s.t, "capi-"+name), fmt.Sprint("--webhook-port=", hooks.LocalServingPort), "--webhook-cert-dir="+hooks.LocalServingCertDir,
			"--health-addr=0", "--diagnostics-address=0", "--feature-gates=MachineSetPreflightChecks=false")

		s.Eventually(func() error {
			conn, err := net.Dial("tcp", net.JoinHostPort(hooks.LocalServingHost, fmt.Sprint(hooks.LocalServingPort)))
			if err == nil {
				err = conn.Close()
			}

			return err
		}).Should(Succeed())

		s.create(hooks.MutatingWebhooks[0], hooks.ValidatingWebhooks[0])
	}
}

// provide stands in for both infrastructure providers. Its endpoint is a closed port of this machine.
func (s *site) provide(kind foreignkind.Kind, name, status string) {
	object := kind.New()
	object.SetNamespace("default")
	object.SetName(name)

	s.Eventually(func() error {
		return s.api.Status().Patch(s.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(status)))
	}).Should(Succeed(), func() string {
		text, _ := s.run("status", name)
		return text
	})

	if kind == capi.AWSCluster {
		s.Expect(s.api.Patch(s.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"spec": {"controlPlaneEndpoint": {"host": "127.0.0.1", "port": 1}}}`)))).To(Succeed())
	}
}

func TestClusterAPIsOwnManagersMakeTheMachines(t *testing.T) {
	if testing.Short() {
		t.Skip("run `make test-long`, which builds Cluster API's managers")
	}

	s := startSite(t, strings.Replace(configuration, "{server: vcenter.test}", "{server: vcenter.test, identity: main}", 1))
	s.startClusterAPI()

	s.create(atOnce(), testkit.FromYAML[corev1.ConfigMap]("{metadata: {name: cni, namespace: "+s.release.Namespace+"}, data: {cni.yaml: '{}'}}"),
		claimOf("{spec: {workerNum: 2}}"), claimOf(
			"{metadata: {name: other}, spec: {clusterName: lab}}",
			"spec: "+onVSphere, `{spec: {providerVsphereSpec: {vcenterKcpIp: 127.0.0.77, vmPassword: "a: 'b'"}}}`))

	s.provide(capi.AWSCluster, "shop", `{"status": {"ready": true}}`)
	s.provide(capi.VSphereCluster, "lab", `{"status": {"initialization": {"provisioned": true}}}`)

	machines := func() (found []string) {
		all, err := foreignkind.Kind{APIVersion: capi.Cluster.APIVersion, Name: "Machine"}.List(t.Context(), s.api)
		s.Expect(err).NotTo(HaveOccurred())

		for i := range all {
			_, master := all[i].GetLabels()["cluster.x-k8s.io/control-plane"]
			found = append(found, fmt.Sprint(foreignkind.Text(&all[i], "spec", "infrastructureRef", "kind"), " ", foreignkind.Text(&all[i], "spec", "version"), " master=", master))
		}

		return found
	}

	const worker = "AWSMachine v1.33.0 master=false"
	s.Eventually(machines).Should(ConsistOf("AWSMachine v1.33.0 master=true", worker, worker, "VSphereMachine v1.33.0 master=true", "VSphereMachine v1.33.0 master=false"))

	s.Eventually(func() (cloudInit string, err error) {
		var secrets corev1.SecretList
		err = s.api.List(t.Context(), &secrets, client.MatchingLabels{"cluster.x-k8s.io/cluster-name": "lab"})

		for _, secret := range secrets.Items {
			cloudInit += string(secret.Data["value"])
		}

		return cloudInit, err
	}).Should(And(ContainSubstring("path: /etc/kube-vip.hosts"), ContainSubstring(base64.StdEncoding.EncodeToString([]byte("a: 'b'")))))

	s.Eventually(func() (expected []int64, err error) {
		checks, err := capi.HealthCheck.List(t.Context(), s.api)
		for i := range checks {
			expected = append(expected, foreignkind.Number(&checks[i], "status", "expectedMachines"))
		}

		return expected, err
	}).Should(ConsistOf(int64(1), int64(1), int64(1), int64(2)), "each health check finds its machines")

	s.create(updateOf("grow", "{updatedWorkerNum: 3}"))
	s.Eventually(machines).Should(HaveLen(6))
	s.Expect(s.run("status", "shop")).To(ContainSubstring("Ready=False"), "no machine has booted")
	s.Expect(s.stalled("lab")()).To(HavePrefix("False"))

	s.Expect(s.api.Delete(t.Context(), managerOf("{metadata: {namespace: default}}"))).To(Succeed())
	s.Eventually(machines).Should(HaveLen(2))

	s.Eventually(func() error {
		_, err := s.stalled("shop")()
		return err
	}).Should(MatchError(ContainSubstring("not found")))

	s.adoptionReplacesNoMachine()
}

// upToDate is Cluster API's verdict on each machine of the cluster shop, by its name.
func (s *site) upToDate() map[string]metav1.ConditionStatus {
	machine := foreignkind.Kind{APIVersion: capi.Cluster.APIVersion, Name: "Machine"}
	machines, err := machine.List(s.t.Context(), s.api, client.MatchingLabels{"cluster.x-k8s.io/cluster-name": "shop"})
	s.Expect(err).NotTo(HaveOccurred())

	verdicts := map[string]metav1.ConditionStatus{}
	for i := range machines {
		verdicts[machines[i].GetName()] = foreignkind.Condition(&machines[i], "UpToDate").Status
	}

	return verdicts
}

func (s *site) adoptionReplacesNoMachine() {
	s.create(offeredByHyperCloud(s)...)
	s.provide(capi.AWSCluster, "shop", `{"status": {"ready": true}}`)
	s.Eventually(s.upToDate).Should(And(HaveLen(2), HaveEach(metav1.ConditionTrue)))
	before := s.upToDate()

	s.create(managerOf())
	s.Eventually(func() (string, error) { return s.run("status", "clm/shop") }).Should(ContainSubstring("Cluster shop is not available"))
	s.Expect(s.stalled("shop")()).To(HavePrefix("False"))

	// A verdict is unknown for a moment whenever Cluster API relabels a machine.
	s.Consistently(s.upToDate, 10*time.Second, time.Second).Should(And(HaveLen(2), Not(ContainElement(metav1.ConditionFalse))))
	s.Eventually(s.upToDate).Should(Equal(before))

	move := `{"metadata": {"annotations": {"` + clusterv1.UpdateSettingsAnnotation + `": "true"}}}`
	s.Expect(s.api.Patch(s.t.Context(), managerOf("{metadata: {namespace: default}}"), client.RawPatch(types.MergePatchType, []byte(move)))).To(Succeed())
	s.Eventually(s.upToDate).Should(ContainElement(metav1.ConditionFalse), "Cluster API does notice a change")
}
