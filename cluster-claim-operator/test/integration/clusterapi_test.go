package integration_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/yaml"

	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/provider/capi"
	"github.com/quartet-operators/quartet/shared/foreignkind"
	"github.com/quartet-operators/quartet/shared/testenv"
)

const (
	clusterAPIModule  = "sigs.k8s.io/cluster-api@v1.14.2"
	awsProviderModule = "sigs.k8s.io/cluster-api-provider-aws/v2@v2.13.0"
)

var machineKind = foreignkind.Kind{APIVersion: capi.Cluster.APIVersion, Name: "Machine"}

// moduleDir downloads a Go module, and returns its directory.
func (s *site) moduleDir(module string) string {
	command := exec.CommandContext(s.t.Context(), "go", "mod", "download", "-json", module)
	command.Dir = s.t.TempDir()
	command.Env = append(os.Environ(), "GOWORK=off")

	output, err := command.Output()
	s.Expect(err).NotTo(HaveOccurred())

	var downloaded struct{ Dir string }
	s.Expect(json.Unmarshal(output, &downloaded)).To(Succeed())

	return downloaded.Dir
}

// installCRDs installs the CRDs in the files that match the patterns. It adds the label by which Cluster API finds a
// provider's versions for a contract, as the provider's release does.
func (s *site) installCRDs(contract, versions string, patterns ...string) {
	options := envtest.CRDInstallOptions{MaxTime: 2 * time.Minute}

	for _, pattern := range patterns {
		files, err := filepath.Glob(pattern)
		s.Expect(files, err).NotTo(BeEmpty(), pattern)

		for _, file := range files {
			text, err := os.ReadFile(file)
			s.Expect(err).NotTo(HaveOccurred())

			crd := &apiextensionsv1.CustomResourceDefinition{}
			s.Expect(yaml.Unmarshal(text, crd)).To(Succeed())

			crd.Labels = map[string]string{"cluster.x-k8s.io/" + contract: versions}
			options.CRDs = append(options.CRDs, crd)
		}
	}

	s.Expect(envtest.InstallCRDs(s.env.Config, options)).Error().NotTo(HaveOccurred())
}

// startClusterAPI runs its three real managers, with their webhooks.
func (s *site) startClusterAPI() {
	source := s.moduleDir(clusterAPIModule)
	s.installCRDs("v1beta2", "v1beta2",
		source+"/core/config/crd/bases/*.yaml",
		source+"/*/kubeadm/config/crd/bases/*.yaml",
		filepath.Join(testenv.Reference(s.t), "compat/foreign-crds/vsphere*.json"),
	)

	aws := s.moduleDir(awsProviderModule) + "/config/crd/bases/infrastructure.cluster.x-k8s.io_aws"
	s.installCRDs("v1beta1", "v1beta1_v1beta2", aws+"clusters.yaml", aws+"machines.yaml", aws+"machinetemplates.yaml")

	s.startClusterAPIManager("core", filepath.Join(source, "core"))
	s.startClusterAPIManager("bootstrap", filepath.Join(source, "bootstrap/kubeadm"))
	s.startClusterAPIManager("controlplane", filepath.Join(source, "controlplane/kubeadm"))
}

func (s *site) startClusterAPIManager(name, sourceDir string) {
	hooks := &envtest.WebhookInstallOptions{Paths: []string{filepath.Join(sourceDir, "config/webhook/manifests.yaml")}}
	s.Expect(hooks.PrepWithoutInstalling()).To(Succeed())
	s.t.Cleanup(func() { _ = hooks.Cleanup() })

	// The three managers' configurations have the same names in their sources.
	hooks.MutatingWebhooks[0].Name = name
	hooks.ValidatingWebhooks[0].Name = name

	port := strconv.Itoa(hooks.LocalServingPort)

	testenv.Run(s.t, s.env.Config, testenv.Program(s.t, "capi-"+name),
		"--webhook-port="+port,
		"--webhook-cert-dir="+hooks.LocalServingCertDir,
		"--health-addr=0",
		"--diagnostics-address=0",
		// With no real node, the checks before a worker is made would never pass.
		"--feature-gates=MachineSetPreflightChecks=false",
	)

	connect := func() error {
		connection, err := net.Dial("tcp", net.JoinHostPort(hooks.LocalServingHost, port))
		if err != nil {
			return err
		}

		return connection.Close()
	}

	s.Eventually(connect).Should(Succeed())
	s.create(hooks.MutatingWebhooks[0], hooks.ValidatingWebhooks[0])
}

// reportInfrastructure stands in for an infrastructure provider. It waits for the object, and sets its status.
func (s *site) reportInfrastructure(kind foreignkind.Kind, name, statusPatch string) *unstructured.Unstructured {
	object := kind.New()
	object.SetNamespace("default")
	object.SetName(name)

	patchStatus := func() error { return s.api.Status().Patch(s.t.Context(), object, mergePatch(statusPatch)) }
	explain := func() string {
		text, _ := s.run("status", name)

		return text
	}

	s.Eventually(patchStatus).Should(Succeed(), explain)

	return object
}

// provideAWSCluster reports the AWSCluster "shop" as ready. Its endpoint is a closed port of this machine.
func (s *site) provideAWSCluster() {
	object := s.reportInfrastructure(capi.AWSCluster, "shop", `{"status": {"ready": true}}`)

	endpoint := mergePatch(`{"spec": {"controlPlaneEndpoint": {"host": "127.0.0.1", "port": 1}}}`)
	s.Expect(s.api.Patch(s.t.Context(), object, endpoint)).To(Succeed())
}

// machines describes each Machine as "Kind version master=bool".
func (s *site) machines() []string {
	machines, err := machineKind.List(s.t.Context(), s.api)
	s.Expect(err).NotTo(HaveOccurred())

	var descriptions []string

	for _, machine := range machines {
		kind := foreignkind.Text(&machine, "spec", "infrastructureRef", "kind")
		version := foreignkind.Text(&machine, "spec", "version")
		_, isMaster := machine.GetLabels()["cluster.x-k8s.io/control-plane"]

		descriptions = append(descriptions, fmt.Sprintf("%s %s master=%t", kind, version, isMaster))
	}

	return descriptions
}

// cloudInit returns the bootstrap data of all machines of a cluster.
func (s *site) cloudInit(cluster string) (string, error) {
	ofCluster := client.MatchingLabels{"cluster.x-k8s.io/cluster-name": cluster}

	var secrets corev1.SecretList
	if err := s.api.List(s.t.Context(), &secrets, ofCluster); err != nil {
		return "", err
	}

	var all strings.Builder
	for _, secret := range secrets.Items {
		all.Write(secret.Data["value"])
	}

	return all.String(), nil
}

// checkedMachines returns how many machines each MachineHealthCheck has found.
func (s *site) checkedMachines() ([]int64, error) {
	checks, err := capi.HealthCheck.List(s.t.Context(), s.api)
	if err != nil {
		return nil, err
	}

	var counts []int64
	for _, check := range checks {
		counts = append(counts, foreignkind.Number(&check, "status", "expectedMachines"))
	}

	return counts, nil
}

// upToDate returns Cluster API's condition UpToDate of each machine of the cluster "shop", by the machine's name.
func (s *site) upToDate() map[string]metav1.ConditionStatus {
	ofShop := client.MatchingLabels{"cluster.x-k8s.io/cluster-name": "shop"}

	machines, err := machineKind.List(s.t.Context(), s.api, ofShop)
	s.Expect(err).NotTo(HaveOccurred())

	conditions := map[string]metav1.ConditionStatus{}
	for _, machine := range machines {
		conditions[machine.GetName()] = foreignkind.Condition(&machine, "UpToDate").Status
	}

	return conditions
}

func TestClusterAPIsOwnManagersMakeTheMachines(t *testing.T) {
	if testing.Short() {
		t.Skip("run `make test-long`, which builds Cluster API's managers")
	}

	withIdentity := strings.Replace(configuration, "{server: vcenter.test}", "{server: vcenter.test, identity: main}", 1)
	s := startSite(t, withIdentity)
	s.startClusterAPI()

	s.expectMachinesForTwoClaims()
	s.expectUpdateAddsAWorker()
	s.expectDeletionRemovesMachines()
	s.expectAdoptionReplacesNoMachine()
}

func (s *site) expectMachinesForTwoClaims() {
	const password = "a: 'b'"

	shop := claimOf("{spec: {workerNum: 2}}")
	lab := claimOf("{metadata: {name: other}, spec: {clusterName: lab}}", onVSphere)
	lab.Spec.VSphere.Endpoint = "127.0.0.77"
	lab.Spec.VSphere.Password = password

	s.create(autoApprovalPolicy(), emptyCNI(s.release.Namespace), shop, lab)
	s.provideAWSCluster()
	s.reportInfrastructure(capi.VSphereCluster, "lab", `{"status": {"initialization": {"provisioned": true}}}`)

	s.Eventually(s.machines).Should(ConsistOf(
		"AWSMachine v1.33.0 master=true",
		"AWSMachine v1.33.0 master=false",
		"AWSMachine v1.33.0 master=false",
		"VSphereMachine v1.33.0 master=true",
		"VSphereMachine v1.33.0 master=false",
	))

	s.Eventually(s.cloudInit).WithArguments("lab").Should(And(
		ContainSubstring("path: /etc/kube-vip.hosts"),
		ContainSubstring(base64.StdEncoding.EncodeToString([]byte(password))),
	))

	s.Eventually(s.checkedMachines).
		Should(ConsistOf(int64(1), int64(1), int64(1), int64(2)), "each health check finds its machines")
}

func (s *site) expectUpdateAddsAWorker() {
	s.create(updateOf("grow", "{updatedWorkerNum: 3}"))

	s.Eventually(s.machines).Should(HaveLen(6))
	s.Expect(s.run("status", "shop")).To(ContainSubstring("Ready=False"), "no machine has booted")
	s.Expect(s.stalled("lab")).To(HavePrefix("False"))
}

func (s *site) expectDeletionRemovesMachines() {
	s.Expect(s.api.Delete(s.t.Context(), managerOf("{metadata: {namespace: default}}"))).To(Succeed())

	readManager := func() error {
		_, err := s.stalled("shop")

		return err
	}

	s.Eventually(s.machines).Should(HaveLen(2))
	s.Eventually(readManager).Should(MatchError(ContainSubstring("not found")))
}

func (s *site) expectAdoptionReplacesNoMachine() {
	s.create(hyperCloudObjects(s)...)
	s.provideAWSCluster()
	s.Eventually(s.upToDate).Should(And(HaveLen(2), HaveEach(metav1.ConditionTrue)))
	before := s.upToDate()

	s.create(managerOf())

	managerStatus := func() (string, error) { return s.run("status", "clm/shop") }
	s.Eventually(managerStatus).Should(ContainSubstring("Cluster shop is not available"))
	s.Expect(s.stalled("shop")).To(HavePrefix("False"))

	// The condition is unknown for a moment whenever Cluster API relabels a machine.
	s.Consistently(s.upToDate, 10*time.Second, time.Second).
		Should(And(HaveLen(2), Not(ContainElement(metav1.ConditionFalse))))
	s.Eventually(s.upToDate).Should(Equal(before))

	updateSettings := mergePatch(`{"metadata": {"annotations": {"` + clusterv1.UpdateSettingsAnnotation + `": "true"}}}`)
	s.Expect(s.api.Patch(s.t.Context(), managerOf("{metadata: {namespace: default}}"), updateSettings)).To(Succeed())

	s.Eventually(s.upToDate).Should(ContainElement(metav1.ConditionFalse), "Cluster API does notice a change")
}
