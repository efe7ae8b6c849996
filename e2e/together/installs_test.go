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

const released = "9.8.7"

// shell runs a script in a directory, without the checkout's settings for Go.
func shell(ctx context.Context, dir, script string, args ...string) string {
	GinkgoHelper()
	command := exec.CommandContext(ctx, "bash", append([]string{"-euo", "pipefail", "-c", script, "script"}, args...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GOWORK=off", "MAKEFLAGS=")
	command.Stderr = GinkgoWriter
	output, err := command.Output()
	Expect(err).NotTo(HaveOccurred(), "%s\n%s", script, output)

	return strings.TrimSpace(string(output))
}

// clone is of the last commit, tagged as a release of the operator. It borrows only the checkout's tools.
func clone(ctx context.Context, o kind.Operator) string {
	dir := GinkgoT().TempDir()
	shell(ctx, dir, `git clone --quiet "file://$1" . && git tag "$2" && mkdir .cache && ln -s "$1"/.cache/{bin,pins,conda} .cache`, kind.Path(), string(o)+"/v"+released)

	return dir
}

// installAlone replaces the suite's release, and all the others, by one that has rights in a single new namespace.
func installAlone(ctx context.Context, o kind.Operator, chart, image string, values ...string) (namespace string) {
	for _, other := range operators {
		other.Uninstall(ctx)
	}

	namespace = kind.Namespace(ctx, api)
	kubectl(ctx, "label --overwrite namespace", namespace, "pod-security.kubernetes.io/enforce=privileged")
	kind.Run(ctx, "kind", "load", "image-archive", "--name", kind.Name(), image)
	o.Helm(ctx, "install", append([]string{chart, "--wait", "--force-conflicts", "--set", "watchNamespace=" + namespace}, values...)...)

	DeferCleanup(func(ctx SpecContext) {
		kubectl(ctx, "delete etcds,dorisclusters --all -n", namespace)
		o.Helm(ctx, "uninstall", "--wait")
	})

	Expect(kubectl(ctx, "exec -n", string(o), "deployment/"+string(o), "--", "/"+string(o), "--version")).
		To(HaveSuffix(released))

	return namespace
}

var _ = Describe("Outside the checkout,", Serial, Label("installs"), func() {
	It("a release's files install an operator that does its job", func(ctx SpecContext) {
		const o = kind.Operator("doris-operator")
		files := GinkgoT().TempDir()
		stem := string(o) + "-" + released
		shell(ctx, clone(ctx, o), `make dist "OPERATOR=$1" "PLATFORMS=linux/$2" && mv "dist/$1"/* "$3"`,
			string(o), runtime.GOARCH, files)
		Expect(shell(ctx, files, `shasum --check --quiet SHA256SUMS && tar -xzf ./*-linux-*.tar.gz && "./$1" --version`, string(o))).
			To(HaveSuffix(released))
		Expect(os.ReadFile(filepath.Join(files, stem+".spdx.json"))).
			To(ContainSubstring("sigs.k8s.io/controller-runtime"))

		namespace := installAlone(ctx, o, filepath.Join(files, stem+".tgz"),
			filepath.Join(files, stem+"-image-"+runtime.GOARCH+".tar"))
		createDoris(ctx, namespace).Settles(ctx)
	})

	It("a clone builds and installs an operator that does its job", func(ctx SpecContext) {
		const o = kind.Operator("etcd-druid")
		dir := clone(ctx, o)
		shell(ctx, dir, `make images "OPERATOR=$1"`, string(o))
		namespace := installAlone(ctx, o, filepath.Join(dir, "charts", string(o)),
			filepath.Join(dir, ".cache/images", string(o)+".tar"), "--set", "image.tag="+released)
		kubectl(ctx, "apply -n", namespace, "-f", filepath.Join(dir, string(o), "examples/etcd.yaml"))
		kubectl(ctx, "wait etcd/demo --for condition=AllMembersReady --timeout 4m -n", namespace)
		Expect(kubectl(ctx, "exec demo-0 -c etcd -n", namespace, "--", "etcdctl", "put", "a", "b")).To(Equal("OK"))
	})

	It(
		"a new module imports the library from a git URL, and builds an operator that does its job",
		func(ctx SpecContext) {
			const repository = "github.com/quartet-operators/quartet"
			dir := GinkgoT().TempDir()
			namespace := kind.Namespace(ctx, api)

			// Git takes the library from the local URL, and Go everything else from its module cache, which the first line fills.
			shell(ctx, dir, `
			go -C "$1/shared" list -deps ./example >/dev/null
			export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$1.insteadOf" GIT_CONFIG_VALUE_0="https://$2" GIT_ALLOW_PROTOCOL=file
			export GOPRIVATE=$2 GOSUMDB=off GOFLAGS=-mod=mod GOPROXY=file://$(go env GOMODCACHE)/cache/download
			cp -r "$1"/shared/example/{api,crds,main.go,website.go,website.yaml} .
			sed -i.old "s#$2/shared/example#example.test/site#" ./*.go
			go mod init example.test/site && go get "$2/shared@$(git -C "$1" rev-parse HEAD)" && go build -o site .
			kubectl apply -f crds && kubectl wait -f crds --for condition=Established`, kind.Path(), repository)

			Expect(os.ReadFile(filepath.Join(dir, "go.mod"))).
				To(And(ContainSubstring(repository+"/shared v0.0.0-"), Not(ContainSubstring("replace"))))

			running, stop := context.WithCancel(context.Background())
			operator := exec.CommandContext(running, filepath.Join(dir, "site"), "-n", namespace,
				"--metrics-bind-address=0", "--health-probe-bind-address=0")
			Expect(operator.Start()).To(Succeed())

			DeferCleanup(func(ctx SpecContext) {
				defer func() {
					stop()
					_ = operator.Wait()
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
	const group = `{image: "example.invalid/doris-simulator:1", replicas: 1, persistentVolumes: [{name: data, persistentVolumeClaimSpec: {resources: {requests: {storage: 1Gi}}}}]`
	return kind.Create(ctx, api, fmt.Sprintf(
		"{apiVersion: doris.selectdb.com/v1, kind: DorisCluster, metadata: {namespace: %s, name: db}, spec: "+
			"{feSpec: %s}, beSpec: %[2]s, skipDefaultSystemInit: true}}}", namespace, group))
}
