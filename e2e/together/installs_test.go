package together_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/quartet-operators/quartet/e2e/internal/kind"
)

// releasedVersion is the version with which the specs tag their clones.
const releasedVersion = "9.8.7"

// cloneScript takes the checkout's path and a tag.
const cloneScript = `git clone --quiet "file://$1" . && git tag "$2" && ` +
	`mkdir .cache && ln -s "$1"/.cache/{bin,pins,conda} .cache`

// newModuleScript copies the library's example into a new module, builds it and installs its CRDs. It takes the
// checkout's path and the repository's import path. Git fetches the library from the checkout. Go takes everything
// else from its module cache, which the first line fills.
const newModuleScript = `
go -C "$1/shared" list -deps ./example >/dev/null
export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$1.insteadOf" GIT_CONFIG_VALUE_0="https://$2"
export GIT_ALLOW_PROTOCOL=file
export GOPRIVATE=$2 GOSUMDB=off GOFLAGS=-mod=mod GOPROXY=file://$(go env GOMODCACHE)/cache/download
cp -r "$1"/shared/example/{api,crds,main.go,website.go,website.yaml} .
sed -i.old "s#$2/shared/example#example.test/site#" ./*.go
go mod init example.test/site && go get "$2/shared@$(git -C "$1" rev-parse HEAD)" && go build -o site .
kubectl apply -f crds && kubectl wait -f crds --for condition=Established`

const dorisManifest = `
apiVersion: doris.selectdb.com/v1
kind: DorisCluster
metadata: {namespace: %s, name: db}
spec:
  feSpec:
    image: "example.invalid/doris-simulator:1"
    replicas: 1
    persistentVolumes:
      - name: data
        persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}
  beSpec:
    image: "example.invalid/doris-simulator:1"
    replicas: 1
    persistentVolumes:
      - name: data
        persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}
    skipDefaultSystemInit: true
`

// shell runs a script in a directory, without the checkout's settings for Go.
func shell(ctx context.Context, dir, script string, args ...string) string {
	GinkgoHelper()

	bashArgs := append([]string{"-euo", "pipefail", "-c", script, "script"}, args...)
	command := exec.CommandContext(ctx, "bash", bashArgs...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GOWORK=off", "MAKEFLAGS=")
	command.Stderr = GinkgoWriter

	output, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)

	return strings.TrimSpace(string(output))
}

// cloneAndTag clones the last commit, tags it as a release of the operator, and returns its directory. The clone shares
// only its tools with the checkout.
func cloneAndTag(ctx context.Context, operator kind.Operator) string {
	dir := GinkgoT().TempDir()
	shell(ctx, dir, cloneScript, kind.Path(), string(operator)+"/v"+releasedVersion)

	return dir
}

// installAlone uninstalls every operator, and installs one from the given chart and image archive. That operator has
// rights only in one new namespace, which installAlone returns.
func installAlone(ctx context.Context, operator kind.Operator, chart, image string, values ...string) string {
	for _, other := range operators {
		other.Uninstall(ctx)
	}

	namespace := kind.CreateNamespace(ctx, api)
	kubectl(ctx, "label --overwrite namespace", namespace, "pod-security.kubernetes.io/enforce=privileged")
	kind.Run(ctx, "kind", "load", "image-archive", "--name", kind.Name(), image)

	args := []string{chart, "--wait", "--force-conflicts", "--set", "watchNamespace=" + namespace}
	operator.Helm(ctx, "install", append(args, values...)...)

	DeferCleanup(func(ctx SpecContext) {
		kubectl(ctx, "delete etcds,dorisclusters --all -n", namespace)
		operator.Helm(ctx, "uninstall", "--wait")
	})

	Expect(runningVersion(ctx, operator)).To(HaveSuffix(releasedVersion))

	return namespace
}

var _ = Describe("Outside the checkout,", Serial, Label("installs"), func() {
	It("a release's files install an operator that does its job", func(ctx SpecContext) {
		const operator = dorisOperator

		files := GinkgoT().TempDir()
		stem := string(operator) + "-" + releasedVersion

		dir := cloneAndTag(ctx, operator)
		shell(ctx, dir, `make dist "OPERATOR=$1" "PLATFORMS=linux/$2" && mv "dist/$1"/* "$3"`,
			string(operator), runtime.GOARCH, files)

		const checkAndRun = `shasum --check --quiet SHA256SUMS && tar -xzf ./*-linux-*.tar.gz && "./$1" --version`
		Expect(shell(ctx, files, checkAndRun, string(operator))).To(HaveSuffix(releasedVersion))
		Expect(os.ReadFile(filepath.Join(files, stem+".spdx.json"))).
			To(ContainSubstring("sigs.k8s.io/controller-runtime"))

		chart := filepath.Join(files, stem+".tgz")
		image := filepath.Join(files, stem+"-image-"+runtime.GOARCH+".tar")
		namespace := installAlone(ctx, operator, chart, image)

		createDoris(ctx, namespace).AwaitSettled(ctx)
	})

	It("a clone builds and installs an operator that does its job", func(ctx SpecContext) {
		const operator = etcdOperator

		dir := cloneAndTag(ctx, operator)
		shell(ctx, dir, `make images "OPERATOR=$1"`, string(operator))

		chart := filepath.Join(dir, "charts", string(operator))
		image := filepath.Join(dir, ".cache/images", string(operator)+".tar")
		namespace := installAlone(ctx, operator, chart, image, "--set", "image.tag="+releasedVersion)

		kubectl(ctx, "apply -n", namespace, "-f", filepath.Join(dir, string(operator), "examples/etcd.yaml"))
		kubectl(ctx, "wait etcd/demo --for condition=AllMembersReady --timeout 4m -n", namespace)
		Expect(kubectl(ctx, "exec demo-0 -c etcd -n", namespace, "--", "etcdctl", "put", "a", "b")).To(Equal("OK"))
	})

	It(
		"a new module imports the library from a git URL, and builds an operator that does its job",
		func(ctx SpecContext) {
			const repository = "github.com/quartet-operators/quartet"
			dir := GinkgoT().TempDir()
			namespace := kind.CreateNamespace(ctx, api)

			shell(ctx, dir, newModuleScript, kind.Path(), repository)

			Expect(os.ReadFile(filepath.Join(dir, "go.mod"))).
				To(And(ContainSubstring(repository+"/shared v0.0.0-"), Not(ContainSubstring("replace"))))

			running, stop := context.WithCancel(context.Background())
			site := exec.CommandContext(running, filepath.Join(dir, "site"), "-n", namespace,
				"--metrics-bind-address=0", "--health-probe-bind-address=0")
			Expect(site.Start()).To(Succeed())

			DeferCleanup(func(ctx SpecContext) {
				// The operator keeps running until the Website has been deleted.
				defer func() {
					stop()
					_ = site.Wait()
				}()

				kubectl(ctx, "delete -n", namespace, "-f", filepath.Join(dir, "website.yaml"))
			})

			kubectl(ctx, "apply -n", namespace, "-f", filepath.Join(dir, "website.yaml"))

			// One at a time, since kubectl gives up at once if several are missing.
			for _, child := range []string{"deployment/hello", "service/hello"} {
				kubectl(ctx, "wait --for create -n", namespace, child)
			}
		})
})

func createDoris(ctx context.Context, namespace string) *kind.Resource {
	return kind.Create(ctx, api, fmt.Sprintf(dorisManifest, namespace))
}
