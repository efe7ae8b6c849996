package kind

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Team is a namespace in which alice and carol may claim clusters, and bob approve them.
type Team struct{ Namespace string }

// User has a kubeconfig that acts in their name.
type User struct {
	kubeconfig string
	// team is the user's namespace, and empty inside a hosted cluster.
	team string
}

// NewTeam also lets alice approve, so that only the rule against approving one's own claim stops her.
func NewTeam(ctx context.Context, api client.Client) Team {
	GinkgoHelper()

	t := Team{Namespace(ctx, api)}
	for role, users := range map[string][]string{
		"requester": {"--user=alice", "--user=carol"},
		"approver":  {"--user=alice", "--user=bob"},
	} {
		Run(ctx, "kubectl", append([]string{"-n", t.Namespace, "create", "rolebinding", role, "--clusterrole=cluster-claim-operator-" + role}, users...)...)
	}

	// A namespace cannot be deleted while it holds a cluster.
	DeferCleanup(func(ctx SpecContext) {
		Run(ctx, "kubectl", "-n", t.Namespace, "delete", "clustermanagers", "--all", "--timeout=4m")
	})

	return t
}

// User is one of the team.
func (t Team) User(name string) User {
	GinkgoHelper()
	file, err := clientcmd.LoadFromFile(Path(".cache", Name()+".kubeconfig"))
	Expect(err).NotTo(HaveOccurred())
	current := file.Contexts[file.CurrentContext]
	u := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), name), team: t.Namespace}
	current.Namespace = t.Namespace
	file.AuthInfos[current.AuthInfo].Impersonate = name
	Expect(clientcmd.WriteToFile(*file, u.kubeconfig)).To(Succeed())

	return u
}

// Try runs a program. The command is split at spaces, and the further arguments are not.
func (u User) Try(ctx context.Context, command string, more ...string) (string, error) {
	return Try(ctx, "env", slices.Concat([]string{"KUBECONFIG=" + u.kubeconfig}, strings.Fields(command), more)...)
}

// Run is Try for a program that has to succeed.
func (u User) Run(ctx context.Context, command string, more ...string) string {
	GinkgoHelper()
	output, err := u.Try(ctx, command, more...)
	Expect(err).NotTo(HaveOccurred())

	return output
}

// Config is the user's, for a client in this process.
func (u User) Config() *rest.Config {
	GinkgoHelper()
	config, err := clientcmd.BuildConfigFromFlags("", u.kubeconfig)
	Expect(err).NotTo(HaveOccurred())

	return config
}

// Home is the namespace of a hosted cluster.
func (u User) Home(ctx context.Context, cluster string) string {
	GinkgoHelper()

	owner := path.Join("ClusterManager.cluster.tmax.io", u.team, cluster)
	query := fmt.Sprintf(`jsonpath={.items[?(@.metadata.annotations.quartet\.dev/owner==%q)].metadata.name}`, owner)

	home := Run(ctx, "kubectl", "get", "namespaces", "-o", query)
	Expect(home).To(HavePrefix("hosted-"))

	return home
}

// Kubeconfig returns the user inside a hosted cluster that they own, with the kubeconfig as it is printed.
func (u User) Kubeconfig(ctx context.Context, cluster string) User {
	GinkgoHelper()

	inside := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), cluster)}
	text := u.Run(ctx, "cluster-claim-operator kubeconfig", cluster)
	Expect(os.WriteFile(inside.kubeconfig, []byte(text), 0o600)).To(Succeed())

	return inside
}

// Enter returns the user inside a hosted cluster that they own, by way of one of this spec's node ports.
// That address stays, whatever the operator's settings are.
func (u User) Enter(ctx context.Context, cluster string) User {
	GinkgoHelper()
	port, address := NodePort(ctx, 0)
	Run(ctx, "bash", "-c", `kubectl -n "$0" apply -f - <<<"$1"`, u.Home(ctx, cluster),
		fmt.Sprintf(
			"---\n{apiVersion: v1, kind: Service, metadata: {name: e2e}, spec: {type: NodePort, selector: {app: "+
				"kube-apiserver}, ports: [{port: 6443, nodePort: %d}]}}", port))

	file, err := clientcmd.Load([]byte(u.Run(ctx, "cluster-claim-operator kubeconfig", cluster)))
	Expect(err).NotTo(HaveOccurred())
	inside := User{kubeconfig: filepath.Join(GinkgoT().TempDir(), cluster)}
	file.Clusters[cluster].Server = "https://" + address
	Expect(clientcmd.WriteToFile(*file, inside.kubeconfig)).To(Succeed())
	Eventually(ctx, func() (string, error) { return inside.Try(ctx, "kubectl get --raw /readyz") }).Should(Equal("ok"))

	return inside
}

// Example is the path of one of an operator's.
func (o Operator) Example(name string) string { return Path(string(o), "examples", name) }
